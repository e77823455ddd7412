package gamecheck

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/plugin/wasm"
	"github.com/evofarm/evofarm/internal/plugin/wasm/wasmtest"
	"github.com/evofarm/evofarm/internal/testenv"
)

func TestMain(m *testing.M) {
	wasm.ServeIfChild()
	m.Run()
}

func TestAModulesFaultNamesItsExport(t *testing.T) {
	testenv.Slow(t)
	succeed := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	folder := t.TempDir()
	succeed(os.CopyFS(folder, os.DirFS(filepath.Join(wasmtest.Templates(), "c"))))
	source, err := os.ReadFile(filepath.Join(folder, "state.c"))
	succeed(err)
	source = bytes.Replace(source, []byte("(float)main_colour_weight"), []byte("(float)++main_colour_weight"), 1)
	succeed(os.WriteFile(filepath.Join(folder, "state.c"), source, 0o644))
	wasmtest.Make(t, folder, "c")

	p, contents, err := plugin.Read(folder)
	succeed(err)
	host := &plugin.Host{}
	defer func() { succeed(host.Close()) }()
	var fault error
	check := Checkup{Report: func(finding Finding) { fault = finding.Fault }}
	check.Package, err = host.Install(t.Context(), p, contents)
	succeed(err)
	check.Game, err = check.Package.Game(t.Context())
	succeed(err)
	check.Config, err = configs.Load(configs.Schema{Games: []games.Info{check.Game.Info()}, Strategies: []string{"auto"}}, configs.Sources{})
	succeed(err)

	succeed(check.File(t.Context(), games.File{Name: "one.board", Data: []byte("121\n121\n121\n")}))
	if fault == nil || !strings.Contains(fault.Error(), "the list from evo_choices is") {
		t.Errorf("the fault is %v", fault)
	}
}
