package configs

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
)

var testSchema = Schema{
	Strategies: []string{"auto", "walk", "evolve"},
	Games: []games.Info{
		{
			Name:    "maze",
			Events:  []games.Weight{{Name: "coin", Default: 1, Help: "Taking a coin."}, {Name: "door", Default: 2}},
			Moves:   []games.Weight{{Name: "step", Default: 10}, {Name: "turn_back", Default: 0.5}},
			Guide:   []games.Weight{{Name: "distance", Default: 3, Help: "Two\nlines."}},
			Options: []games.Option{{Name: "phrases", Default: []string{"ei!", "a, b"}}},
		},
		{Name: "sums", Events: []games.Weight{{Name: "carry", Default: 7}}},
	},
}

// saved writes a file in a fresh working directory, so that messages have short paths.
func saved(t *testing.T, name, content string) string {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func set(pairs ...string) []Setting {
	var flags []Setting
	for _, pair := range pairs {
		name, text, _ := strings.Cut(pair, "=")
		flags = append(flags, Setting{Key: name, Value: text, Flag: "--set"})
	}
	return flags
}

func mustLoad(tb testing.TB, sources Sources) *Config {
	tb.Helper()
	config, err := Load(testSchema, sources)
	if err != nil {
		tb.Fatal(err)
	}
	return config
}

func refusal(t *testing.T, sources Sources) string {
	t.Helper()
	_, err := Load(testSchema, sources)
	if err == nil {
		t.Fatal("loaded, but should be refused")
	}
	return err.Error()
}

// exported keeps the fields that callers can read.
func exported(c *Config) Config {
	fields := *c
	fields.inForce = nil
	fields.overrides = nil
	fields.tunings = nil
	fields.revision = ""
	fields.keyIndex = nil
	fields.file = file{}
	fields.sources = Sources{}
	fields.forced = nil
	return fields
}

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func wantSameSettings(t *testing.T, got, want *Config) {
	t.Helper()
	wantEqual(t, "settings", exported(got), exported(want))
	wantEqual(t, "revision", got.Revision(), want.Revision())
	for _, problem := range []string{"plain", "Big.1"} {
		wantEqual(t, "tuning of "+problem, got.Tuning("maze", problem), want.Tuning("maze", problem))
	}
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}
