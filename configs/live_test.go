package configs

import (
	"strings"
	"testing"
	"time"
)

const coin = "games.maze.replicate.coin"

func coinOf(c *Config, problem string) float64 { return c.Tuning("maze", problem).Replicate[0] }

func mustReload(t *testing.T, c *Config, content string) *Config {
	t.Helper()
	next, err := c.Reload([]byte(content))
	if err != nil {
		t.Fatal(err)
	}
	return next
}

func mustCheck(t *testing.T, c *Config, match, key, value string) Amendment {
	t.Helper()
	amendment, err := c.Check(Amendment{Match: match, Key: key, Value: value, By: "me@laptop", At: time.Unix(0, 0)})
	if err != nil {
		t.Fatal(err)
	}
	return amendment
}

func commented(t *testing.T, c *Config) string {
	t.Helper()
	var text strings.Builder
	if err := c.WriteCommented(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestReloadChangesTheSearchAndNothingElse(t *testing.T) {
	first := mustLoad(t, Sources{File: saved(t, "farm.yaml", coin+": 2\nlisten: 127.0.0.1:1\n"), Flags: set("priority=3")})
	next := mustReload(t, first, coin+": 5\nlisten: 127.0.0.1:2\npriority: 9\nkeep.history: 7\n")
	wantEqual(t, "the weights", []float64{coinOf(first, "a"), coinOf(next, "a")}, []float64{2, 5})
	wantEqual(t, "a flag's value", next.Tuning("maze", "a").Priority, 3)
	wantEqual(t, "history", next.Keep.History, 7)
	wantEqual(t, "listen", next.Listen, "127.0.0.1:1")
	wantEqual(t, "keys that need a restart", next.NeedRestart, []string{"listen"})
	wantParts(t, commented(t, next), `listen: "127.0.0.1:1"`)

	back := mustReload(t, next, coin+": 2\nlisten: 127.0.0.1:1\n")
	wantSameSettings(t, back, first)
}

func TestReloadRefusesABrokenOrHalfWrittenFile(t *testing.T) {
	config := mustLoad(t, Sources{File: saved(t, "farm.yaml", coin+": 2\n")})
	for content, want := range map[string]string{
		"":                        "farm.yaml: is empty",
		"\xef\xbb\xbf\r\n":        "farm.yaml: is empty",
		coin + ":":                "farm.yaml:1: " + coin,
		coin + ": -1\n":           "farm.yaml:1: " + coin,
		"games:\n  maze:\n    re": "farm.yaml:",
		"job:\n  time: 20":        "farm.yaml:2: job.time",
	} {
		if _, err := config.Reload([]byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
	wantEqual(t, "the weight", coinOf(config, "a"), 2)
}

func TestAmendmentsTakeTheirPlaceAmongTheOverrides(t *testing.T) {
	base := mustLoad(t, Sources{File: saved(t, "farm.yaml", "problems:\n- {match: 'big*', "+coin+": 3}\n"), Flags: set("priority=2")})
	amended, holding := base.Amend([]Amendment{
		mustCheck(t, base, "big2", coin, "6"), mustCheck(t, base, "", " Games.Maze.Replicate.Coin", "4.0"), mustCheck(t, base, "", "priority", "7"),
		mustCheck(t, base, "", "games.maze.options.phrases", `["x, y", "z"]`), mustCheck(t, base, "", "strategy", "walk"),
	})
	wantEqual(t, "how many hold", len(holding), 5)
	wantEqual(t, "the weights", []float64{coinOf(amended, "small"), coinOf(amended, "big1"), coinOf(amended, "big2"), coinOf(base, "small")}, []float64{4, 3, 6, 1})
	tuning := amended.Tuning("maze", "small")
	wantEqual(t, "a flag's key", tuning.Priority, 7)
	wantEqual(t, "a list", tuning.Options["phrases"], []string{"x, y", "z"})
	wantEqual(t, "a text", tuning.Strategy, "walk")
	wantParts(t, commented(t, amended), "coin: 4  # from config set by me@laptop at 1970-01-01T00:00:00Z")
	wantSameSettings(t, mustLoad(t, Sources{File: saved(t, "again.yaml", commented(t, amended))}), amended)
}

func TestAnAmendmentLapsesWhenItsKeyIsEdited(t *testing.T) {
	base := mustLoad(t, Sources{File: saved(t, "farm.yaml", coin+": 2\n")})
	amendments := []Amendment{mustCheck(t, base, "", coin, "4")}
	for content, want := range map[string]float64{coin + ": 2.0\npriority: 5\n": 4, coin + ": 3\n": 3, "# nothing\n": 1} {
		amended, _ := mustReload(t, base, content).Amend(amendments)
		wantEqual(t, content, coinOf(amended, "a"), want)
	}
}

func TestCheckNamesTheKeyAndTheCure(t *testing.T) {
	config := mustLoad(t, Sources{})
	for given, want := range map[Amendment]string{
		{Key: "coin", Value: "1"}:                     "did you mean " + coin,
		{Key: coin, Value: "-1"}:                      coin + ": -1 is negative",
		{Key: "token", Value: "hunter2"}:              "token: is read only at the start",
		{Key: "known_column", Value: "best"}:          "set it in the config file",
		{Key: "known", Value: "scores.tsv"}:           "set it in the config file",
		{Match: "a", Key: "keep.history", Value: "1"}: "leave out --match",
		{Match: "[", Key: coin, Value: "1"}:           "not a valid glob",
	} {
		if _, err := config.Check(given); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%+v: got %v, want %s", given, err, want)
		}
	}
}

func TestReloadRefusesAFileThatIsCutOffAfterAHeading(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"farm.yaml", "games:", "farm.yaml:1: games: "},
		{"farm.yaml", "games:\r\n  maze:\r\n    replicate:\r\n   ", "farm.yaml:3: replicate: "},
		{"farm.toml", "priority = 2\n[games.maze.replicate]\n", "farm.toml:2: games.maze.replicate: "},
	} {
		config := mustLoad(t, Sources{File: saved(t, c.name, "# nothing\n")})
		if _, err := config.Reload([]byte(c.content)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %s", c.content, err, c.want)
		}
		mustReload(t, config, c.content+"\n# coin: 3\n")
		// A file that has always ended so is not cut off.
		mustReload(t, mustLoad(t, Sources{File: saved(t, c.name, c.content)}), "# edited\n"+c.content)
	}
}
