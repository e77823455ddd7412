# The first compiler that has a library for WASI: rustup's, or else Debian's.
FOUND := $(shell for rustc in rustc /usr/bin/rustc; do for target in wasm32-wasip1 wasm32-wasi; do \
	test -d "$$($$rustc --print sysroot 2>/dev/null)/lib/rustlib/$$target" && echo $$rustc $$target && exit; done; done)
RUST = $(or $(FOUND),$(error run "rustup target add wasm32-wasip1" or "apt install rustc libstd-rust-dev-wasm32"))

COMPILER = $(firstword $(RUST))
TARGET = $(lastword $(RUST))
FLAGS = -C opt-level=3 -C panic=abort -C strip=debuginfo -C target-feature=+bulk-memory

mygame.wasm: $(shell find src -name '*.rs') $(wildcard Cargo.toml) Makefile
ifeq ($(wildcard Cargo.toml),)
	$(COMPILER) --target $(TARGET) --edition 2021 --crate-type cdylib $(FLAGS) -o $@ src/lib.rs
else
	RUSTC=$(COMPILER) RUSTFLAGS='$(FLAGS)' $(COMPILER:rustc=cargo) rustc --lib --release --target $(TARGET) --target-dir target --crate-type cdylib
	cp target/$(TARGET)/release/$@ $@
endif
