// Package toyconfig makes the settings of a farm under test.
package toyconfig

import (
	"strings"
	"testing"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/search"
)

// Load returns the defaults with the evolve strategy, changed by each KEY=VALUE.
func Load(tb testing.TB, games problemfile.Catalogue, settings ...string) *configs.Config {
	tb.Helper()
	flags := []configs.Setting{{Key: "strategy", Value: "evolve"}}
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		flags = append(flags, configs.Setting{Key: key, Value: value})
	}
	config, err := configs.Load(configs.Schema{Games: games.Infos(), Strategies: search.Names(), Open: true}, configs.Sources{Flags: flags})
	if err != nil {
		tb.Fatal(err)
	}
	return config
}
