# Every .c and .cpp file in this folder goes into the module.
TARGET = --target=wasm32-wasi
FLAGS = -O3 -mbulk-memory -msign-ext -mnontrapping-fptoint -Wall -Wextra -Wno-unused-parameter
# With the stack first, running out of it is a trap, and spoils no data.
LINK = -mexec-model=reactor -Wl,--stack-first,-z,stack-size=1048576
# With all that is not static exported, evofarm can name a misspelt evo_ function.
LINK += -fvisibility=default -Wl,--export-dynamic

C = $(wildcard *.c)
CXX_FILES = $(wildcard *.cpp)

mygame.wasm: $(C) $(CXX_FILES) $(wildcard *.h) Makefile
ifeq ($(CXX_FILES),)
	clang $(TARGET) $(FLAGS) $(LINK) -o $@ $(C)
else
	clang++ $(TARGET) $(FLAGS) -fno-exceptions $(LINK) -o $@ -x c $(C) -x c++ $(CXX_FILES)
endif
