package configs

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv"
)

func TestFileFaults(t *testing.T) {
	testenv.Slow(t)
	for _, c := range []struct{ name, content, want string }{
		{"c.yaml", "time: 1s\nthreds: 2", "c.yaml:2: threds: unknown key; did you mean threads?"},
		{"c.yaml", "jbo:\n  time: 1s", "c.yaml:2: jbo.time: unknown key; did you mean job.time?"},
		{"c.yaml", "populaton:", "c.yaml:1: populaton: unknown key; did you mean population?"},
		{"c.yaml", "evolv: {}", "c.yaml:1: evolv: unknown key; did you mean evolve?"},
		{"c.yaml", `"": 1`, `c.yaml:1: "": unknown key`},
		{"c.yaml", "link_length: 1", "did you mean evolve.link_length?"},
		{"c.yaml", "problem:\n- match: a", "did you mean problems?"},
		{"c.yaml", "games.maize.moves.step: 1", "unknown game (this program has: maze, sums); did you mean games.maze.moves.step?"},
		{"c.yaml", "job: 5s", "c.yaml:1: job: is a section, not a key; set a key inside it, such as job.time"},
		{"c.yaml", "games.maze.replicate.coin: -1", "coin: -1 is negative; give a number from 0 to 1000"},
		{"c.yaml", "games.maze.replicate.coin: 1000.5", "1000.5 is out of range"},
		{"c.yaml", "games.maze.moves.step: .nan", `".nan" is not a number; give a number from 0 to 1000000000`},
		{"c.yaml", "threads: 2.9", "threads: 2.9 is a fraction; give a whole number from 0 to 4096"},
		{"c.yaml", "seed: -1", "seed: -1 is out of range"},
		{"c.yaml", "seed: 18446744073709551616", "is out of range"},
		{"c.yaml", "population.size: 0", "0 is out of range; give a whole number from 1 to"},
		{"c.yaml", "time: 30", "time: 30 has no unit; write 30s for seconds"},
		{"c.yaml", "time: soon", `"soon" is not a duration`},
		{"c.yaml", "job.time: -1s", "give a duration from 1ms to 1h"},
		{"c.yaml", "time:", "time: is empty; give a duration"},
		{"c.yaml", "threads: true", "threads: is true or false; give a whole number"},
		{"c.yaml", `threads: "4"`, "is text, not a number; remove the quotes"},
		{"c.yaml", "threads: {a: 1}", "threads: is a section; give a whole number"},
		{"c.yaml", "out: [a]", "out: is a list; give text"},
		{"c.yaml", `out: ""`, "out: is empty; name a folder"},
		{"c.yaml", "token: 007", "token: is a number, not text; put it in quotes"},
		{"c.yaml", "listen: localhost", "listen: is not HOST:PORT"},
		{"c.yaml", "redis: http://host", "redis: has the wrong scheme; start it with redis://"},
		{"c.yaml", "games.maze.options.phrases: one", "is text; give a list of texts"},
		{"c.yaml", "games.maze.options.phrases: [a, 2]", "item 2 is a number, not text"},
		{"c.yaml", "strategy: evolv", `"evolv" is not one of auto, walk, evolve; did you mean evolve?`},
		{"c.yaml", "paused: 1", "paused: is a number; give true or false"},
		{"c.yaml", "target: 1,200", `target: "1,200" is not a score such as 1200 or -3.5, or known`},
		{"c.yaml", "time: 1s\nTime: 2s", "c.yaml:2: time: is given twice, first on line 1"},
		{"c.yaml", "job: {time: 1s}\njob.time: 2s", "c.yaml:2: job.time: is given twice, first on line 1"},
		{"c.yaml", "job: {time: 1s}\njob: {steps: 2}", "c.yaml:2: job: is given twice"},
		{"c.yaml", "time: 1s\nout: a\n  data: b", "c.yaml:3: syntax error"},
		{"c.yaml", "problems:\n- match: *flood", "c.yaml:2: syntax error"},
		{"c.yaml", "time: 1s\n---\ntime: 2s", "c.yaml:2: syntax error: a second document"},
		{"c.yaml", "time: 1s\nout: caf\xe9", "c.yaml:2: syntax error: a byte that is not text; save the file as UTF-8"},
		{"c.toml", "s\x00e\x00", "c.toml:1: syntax error: it has zero bytes, so it is binary, or UTF-16 with no byte order mark"},
		{"c.yaml", "job: {<<: 1}", "c.yaml:1: syntax error: << is given a number"},
		{"c.yaml", "job: &a {time: *a}", "nested too deeply"},
		{"c.yaml", "time:1s", "c.yaml:1: the file holds text, not settings"},
		{"c.yaml", "problems: {match: a}", "c.yaml:1: problems: is a section; give a list"},
		{"c.yaml", "problems: [a]", "problems[1]: is text"},
		{"c.yaml", "problems:\n- strategy: walk", "c.yaml:2: problems[1]: has no match"},
		{"c.yaml", "problems:\n- match: a\n- match: 'a[b'", `c.yaml:3: problems[2].match: "a[b" is not a valid glob`},
		{"c.yaml", "problems:\n- match: a\n  stratgy:", "c.yaml:3: problems[1].stratgy: unknown key; did you mean strategy?"},
		{"c.yaml", "problems:\n- match: a\n  time: 1s", "c.yaml:3: problems[1].time: applies to the whole run"},
		{"c.yaml", "problems:\n- match: a\n  job: {time: 3}", "c.yaml:3: problems[1].job.time: 3 has no unit"},
		{"c.yaml", strings.Repeat("#", LargestFile+1), "c.yaml: is larger than 1 MB"},
		{"c.json", "{\"time\": \"1s\",\n\"time\": \"2s\"}", "c.json:2: time: is given twice, first on line 1"},
		{"c.json", "{\n\"time\": \"1s\",\n}", "c.json:3: syntax error"},
		{"c.json", `{"out": "C:\new"}`, "c.json:1: out: has a control character"},
		{"c.toml", `known = "C:\temp\best.csv"`, "known: has a control character"},
		{"c.yaml", "data: ~/farm", "c.yaml:1: data: starts with ~"},
		{"c.yaml", "time: 1s\nout: “my answers”", "c.yaml:2: syntax error: a curly quote"},
		{"c.json", `{"threads": 2.5}`, "c.json:1: threads: 2.5 is a fraction"},
		{"c.json", strings.Repeat("[", 99) + strings.Repeat("]", 99), "nested too deeply"},
		{"c.toml", "steps = 1\ntime = 1s", "c.toml:2: syntax error"},
		{"c.toml", "steps = 1\nsteps = 2", "steps is already defined"},
		{"c.toml", "steps = 1\nSteps = 2", "c.toml: steps: is given twice"},
		{"c.toml", "a = " + strings.Repeat("[", LargestFile-4), "c.toml: syntax error: more than 50000 brackets"},
		{"c.toml", "a = " + strings.Repeat("[", maxBrackets) + strings.Repeat("]", maxBrackets), "c.toml: syntax error: nested too deeply"},
		{"c.toml", "[kep]", "c.toml: kep: unknown key; did you mean keep?"},
		{"c.toml", "games.maze.moves.step = nan", `"NaN" is not a number`},
	} {
		t.Run(c.want, func(t *testing.T) {
			message := refusal(t, Sources{File: saved(t, c.name, c.content)})
			wantParts(t, message, c.want)
			wantEqual(t, "further faults in "+message, strings.Count(message, "\n"), 0)
		})
	}
}

func TestAllFaultsAtOnce(t *testing.T) {
	message := refusal(t, Sources{
		File:        saved(t, "c.yaml", "threds: 2\ntime: 5"),
		Environment: []string{"EVOFARM_GAMES_MAZE_REPLICATE_COIN=NaN"},
		Flags: append(set("sead=1", "=1", "problems=a", "games.maze.options.phrases=[a"),
			Setting{Key: "time", Value: "30", Flag: "--time"}),
	})
	wantEqual(t, "faults", strings.Split(message, "\n"), []string{
		"c.yaml:1: threds: unknown key; did you mean threads?",
		"c.yaml:2: time: 5 has no unit; write 5s for seconds, or use ms, m or h",
		`EVOFARM_GAMES_MAZE_REPLICATE_COIN: games.maze.replicate.coin: "NaN" is not a number; give a number from 0 to 1000`,
		"--set: sead: unknown key; did you mean seed?",
		`--set: "": unknown key; did you mean out?`,
		"--set: problems: overrides cannot be given as flags; put them in a config file",
		`--set: games.maze.options.phrases: is not a well-formed list; give a list of texts, such as ["one", "two"]`,
		"--time: 30 has no unit; write 30s for seconds, or use ms, m or h",
	})
}

func TestUnusableFile(t *testing.T) {
	t.Chdir(t.TempDir())
	wantParts(t, refusal(t, Sources{File: "evobto"}), "evobto: no such config file", "evobot, independent, randbot")
	wantParts(t, refusal(t, Sources{File: "."}), "is a folder")
}

func TestFaultsKeepSecrets(t *testing.T) {
	message := refusal(t, Sources{Flags: set("redis=redis://u:hush%@h", "nats=http://hush@h", "token=hush\xff")})
	wantParts(t, message, "redis: is not a URL", "nats: has the wrong scheme", "token: is not valid UTF-8")
	if strings.Contains(message, "hush") {
		t.Errorf("a secret is shown: %s", message)
	}
}

func TestFaultsAreBounded(t *testing.T) {
	var content strings.Builder
	for i := range 10 * maxFaults {
		fmt.Fprintf(&content, "word%d: 1\n", i)
	}
	message := refusal(t, Sources{File: saved(t, "c.yaml", content.String())})
	wantEqual(t, "faults", strings.Count(message, "unknown key"), maxFaults)
	wantParts(t, message, "the others are not shown")
}

func TestAliasesAreBounded(t *testing.T) {
	content := "k0: &k0 [a, a, a, a]\n"
	for i := range 14 {
		content += fmt.Sprintf("k%[1]d: &k%[1]d [*k%[2]d, *k%[2]d, *k%[2]d, *k%[2]d]\n", i+1, i)
	}
	wantParts(t, refusal(t, Sources{File: saved(t, "c.yaml", content)}), "the aliases make the file too large")
}
