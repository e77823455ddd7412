CXXFLAGS = -O2 -std=c++17 -Wall -Wextra
# A static program needs no library on the workers, and starts faster. macOS cannot build one.
ifeq ($(shell uname),Linux)
LDFLAGS = -static
endif

all: judge annealer

judge annealer: %: %.cpp $(wildcard *.h) Makefile
	$(CXX) $(CXXFLAGS) $(LDFLAGS) -o $@ $<
