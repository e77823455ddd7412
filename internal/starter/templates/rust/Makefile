# The first compiler that has a library for WASI: rustup's, or else Debian's.
FOUND := $(shell for rustc in rustc /usr/bin/rustc; do for target in wasm32-wasip1 wasm32-wasi; do \
	test -d "$$($$rustc --print sysroot 2>/dev/null)/lib/rustlib/$$target" && echo $$rustc --target $$target && exit; done; done)
RUSTC = $(or $(FOUND),$(error run "rustup target add wasm32-wasip1" or "apt install rustc libstd-rust-dev-wasm32"))

mygame.wasm: $(wildcard src/*.rs) Makefile
	$(RUSTC) --edition 2021 --crate-type cdylib -C opt-level=3 -C panic=abort -C strip=debuginfo \
		-C target-feature=+bulk-memory -o $@ src/lib.rs
