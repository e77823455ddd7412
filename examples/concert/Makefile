# This is the C template's Makefile, for C++ alone, and with SIMD.

# Newer toolchains call the target wasm32-wasip1, and older ones wasm32-wasi. Take the one that has a C library.
with_libc = $(if $(filter-out libc.a,$(shell clang --target=$(1) -print-file-name=libc.a)),$(1))
TARGET := $(or $(call with_libc,wasm32-wasip1),$(call with_libc,wasm32-wasi),wasm32-wasip1)

FLAGS = -O3 -mbulk-memory -msign-ext -mnontrapping-fptoint -msimd128 -std=c++17 -Wall -Wextra -Wno-unused-parameter
# With the stack first, running out of it is a trap, and spoils no data.
LINK = -mexec-model=reactor -Wl,--stack-first,-z,stack-size=1048576
# With all that is not static exported, evofarm can name a misspelt evo_ function.
LINK += -fvisibility=default -Wl,--export-dynamic

# An older clang may be given a newer C library. Its own builtins are then under the older name.
builtins = $(shell file="$$(clang --target=$(1) -print-libgcc-file-name)"; test -f "$$file" && echo "$$file")
OLDER_BUILTINS := $(if $(call builtins,$(TARGET)),,$(call builtins,wasm32-wasi))
ifneq ($(OLDER_BUILTINS),)
LIBS = -nodefaultlibs -lc -Xlinker "$(OLDER_BUILTINS)"
CXX_LIBS = -lc++ -lc++abi
endif

concert.wasm: $(wildcard *.cpp *.h) Makefile
	clang++ --target=$(TARGET) $(FLAGS) -fno-exceptions $(LINK) -o $@ $(wildcard *.cpp) $(CXX_LIBS) $(LIBS)

.PHONY: native
native: native/anneal native/concert.wasm

# The attributes in evofarm.h mean nothing to a native compiler.
native/anneal: native/anneal.cpp native/graft.h $(wildcard *.cpp *.h) Makefile
	clang++ -O3 -std=c++17 -ffp-contract=off -Wall -Wextra -Wno-unused-parameter -Wno-unknown-attributes -o $@ $< $(wildcard *.cpp)

native/concert.wasm: concert.wasm
	cp $< $@
