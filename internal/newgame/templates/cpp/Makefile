CXXFLAGS = -O2 -std=c++17 -Wall -Wextra
# A static program needs no library on the workers, and starts faster. macOS cannot build one.
ifeq ($(shell uname),Linux)
LDFLAGS = -static
endif

# Each .cpp file becomes a program.
PROGRAMS = $(basename $(wildcard *.cpp))

all: $(PROGRAMS)

$(PROGRAMS): %: %.cpp $(wildcard *.h) Makefile
	$(CXX) $(CXXFLAGS) $(LDFLAGS) -o $@ $<
