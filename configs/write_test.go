package configs

import (
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"
)

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

type jsonReport struct {
	Revision        string
	Settings        json.RawMessage
	Origins, Hidden map[string]string
}

func writtenJSON(t *testing.T, config *Config) (report jsonReport) {
	t.Helper()
	if err := json.Unmarshal([]byte(written(t, config.WriteJSON)), &report); err != nil {
		t.Fatal(err)
	}
	return report
}

func fromEverySource(t *testing.T) *Config {
	t.Helper()
	return mustLoad(t, Sources{
		File:        saved(t, "c.yaml", withOverrides),
		Environment: []string{"EVOFARM_THREADS=3"},
		Flags:       append(set("out=a: \"b\" # \\é", "data=007", "games.maze.options.phrases=a\nb"), Setting{Key: "strategy", Value: "evolve", Flag: "--strategy"}),
	})
}

func TestCommentedHasHelpAndOrigins(t *testing.T) {
	wantParts(t, written(t, fromEverySource(t).WriteCommented),
		"# How long a run searches, for all problems together.\ntime: 10s\n",
		"      # Taking a coin.\n      coin: 1\n",
		"threads: 3  # from EVOFARM_THREADS\n",
		"strategy: \"evolve\"  # from --strategy\n",
		"  bag_size: 1  # from c.yaml:2\n",
		"    # strategy: \"walk\"  # from c.yaml:5, but --strategy wins\n",
	)
}

func TestOutputLoadsAgain(t *testing.T) {
	for _, config := range []*Config{mustLoad(t, Sources{}), fromEverySource(t)} {
		wantSameSettings(t, mustLoad(t, Sources{File: saved(t, "again.yaml", written(t, config.WriteCommented))}), config)
		wantSameSettings(t, mustLoad(t, Sources{File: saved(t, "again.json", string(writtenJSON(t, config).Settings))}), config)
	}
}

func TestInitialFileOpensWithTheReplicationWeights(t *testing.T) {
	config := fromEverySource(t)
	file := string(config.InitialFile())
	opening, rest, _ := strings.Cut(file, "# All other settings")
	wantParts(t, opening, aboutReplication+"\ngames.maze.replicate:\n  # Taking a coin.\n  coin: 1\n")
	wantParts(t, rest, "\ntime: 10s\n", "\ngames:\n  maze:\n")
	wantSameSettings(t, mustLoad(t, Sources{File: saved(t, "again.yaml", file)}), config)
}

func TestJSONHasRevisionAndOrigins(t *testing.T) {
	config := fromEverySource(t)
	report := writtenJSON(t, config)
	wantEqual(t, "revision", report.Revision, config.Revision())
	wantEqual(t, "origins", report.Origins, map[string]string{
		"data": "--set", "out": "--set", "threads": "EVOFARM_THREADS", "strategy": "--strategy", "evolve.bag_size": "c.yaml:2",
		"games.maze.options.phrases": "--set",
	})
}

func TestSecretsAreHiddenAndDoNotLoad(t *testing.T) {
	for _, c := range []struct{ key, given, shown string }{
		{"token", "hush", "***"},
		{"redis", "redis://:hu@hush@h:1/0", "redis://***@h:1/0"},
		{"redis", "unix:///r.sock?password=hush&db=1", "unix:///r.sock?password=***&db=1"},
		{"nats", "nats://hush@a:1,tls://u:hush@b:1", "nats://***@a:1,tls://***@b:1"},
		{"nats", "u:hush@a:1", "***@a:1"},
		{"farm", "https://u:hush@h", "https://***@h"},
	} {
		config := mustLoad(t, Sources{Flags: set(c.key + "=" + c.given)})
		commented := written(t, config.WriteCommented)
		report := writtenJSON(t, config)
		if strings.Contains(commented+written(t, config.WriteJSON), "hush") {
			t.Errorf("%s is shown", c.given)
		}
		wantParts(t, commented, "# "+c.key+`: "`+c.shown+`"`)
		wantEqual(t, "hidden", report.Hidden, map[string]string{c.key: c.shown})
		wantSameSettings(t, mustLoad(t, Sources{File: saved(t, "again.yaml", commented)}), mustLoad(t, Sources{}))
		wantSameSettings(t, mustLoad(t, Sources{File: saved(t, "again.json", string(report.Settings))}), mustLoad(t, Sources{}))
	}
}

func TestManualListsEveryKey(t *testing.T) {
	manual, err := os.ReadFile("../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, k := range fixedKeys(Schema{}) {
		row := "| `" + k.name + "` | "
		if k.fallback != "" {
			row += "`" + k.fallback + "`"
		}
		if !strings.Contains(string(manual), row) {
			t.Errorf("docs/configuration.md has no row that starts %s", row)
		}
	}
}
