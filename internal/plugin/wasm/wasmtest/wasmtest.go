// Package wasmtest builds WebAssembly games for tests, from source. A test
// that lacks the compiler ends as by testenv.Missing.
package wasmtest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv"
)

// Templates is the folder of the starter templates.
func Templates() string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(here), "..", "..", "..", "newgame", "templates")
}

// Template builds a copy of the "c" or "rust" template with its own Makefile, and
// returns the module's path. The rest of the package is beside it.
func Template(tb testing.TB, language string) string {
	tb.Helper()
	folder := tb.TempDir()
	if err := os.CopyFS(folder, os.DirFS(filepath.Join(Templates(), language))); err != nil {
		tb.Fatal(err)
	}
	return Make(tb, folder, language)
}

// Make builds a folder that began as a template, and returns the module's path.
func Make(tb testing.TB, folder, language string) string {
	tb.Helper()
	need(tb, "make")
	if language == "rust" {
		NeedRust(tb)
	} else {
		NeedClang(tb)
	}
	run(tb, "make", "-C", folder)
	modules, _ := filepath.Glob(filepath.Join(folder, "*.wasm"))
	if len(modules) != 1 {
		tb.Fatalf("make left the modules %q", modules)
	}
	return modules[0]
}

// C builds one file of C or C++, which may include evofarm.h, and returns the module's path.
func C(tb testing.TB, source string, flags ...string) string {
	tb.Helper()
	NeedClang(tb)
	compiler := "clang"
	module := filepath.Join(tb.TempDir(), "guest.wasm")
	if filepath.Ext(source) == ".cpp" {
		compiler = "clang++"
		flags = append(flags, "-fno-exceptions")
	}
	run(tb, compiler, append(flags, "--target=wasm32-wasi", "-mexec-model=reactor", "-Wl,--stack-first", "-O1",
		"-I", filepath.Join(Templates(), "c"), "-o", module, source)...)
	return module
}

// UseWasip1Sysroot makes clang find Debian's C library as wasm32-wasip1 only, until the test ends.
func UseWasip1Sysroot(tb testing.TB) {
	tb.Helper()
	NeedClang(tb)
	clang, _ := exec.LookPath("clang") // NeedClang has found it.
	sysroot := tb.TempDir()
	script := fmt.Appendf(nil, "#!/bin/sh\nexec '%s' --sysroot='%s' \"$@\"\n", clang, sysroot)
	err := os.WriteFile(filepath.Join(sysroot, "clang"), script, 0o700)
	for _, kind := range []string{"include", "lib"} {
		folder := filepath.Join(sysroot, kind)
		err = errors.Join(err, os.Mkdir(folder, 0o700), os.Symlink("/usr/"+kind+"/wasm32-wasi", filepath.Join(folder, "wasm32-wasip1")))
	}
	if err != nil {
		tb.Fatal(err)
	}
	tb.Setenv("PATH", sysroot+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// NeedClang ends a test unless C can be built.
func NeedClang(tb testing.TB) {
	tb.Helper()
	need(tb, "clang")
	need(tb, "wasm-ld")
	if _, err := os.Stat("/usr/lib/wasm32-wasi/libc.a"); err != nil {
		testenv.Missing(tb, "Debian's wasi-libc")
	}
}

// NeedRust ends a test unless Rust can be built.
func NeedRust(tb testing.TB) {
	tb.Helper()
	if targets, _ := filepath.Glob("/usr/lib/rustlib/wasm32-wasi*"); len(targets) == 0 {
		testenv.Missing(tb, "Debian's rustc and libstd-rust-dev-wasm32")
	}
}

func need(tb testing.TB, program string) {
	tb.Helper()
	if _, err := exec.LookPath(program); err != nil {
		testenv.Missing(tb, program)
	}
}

func run(tb testing.TB, program string, arguments ...string) {
	tb.Helper()
	if output, err := exec.CommandContext(tb.Context(), program, arguments...).CombinedOutput(); err != nil {
		tb.Fatalf("%s: %v\n%s", program, err, output)
	}
}
