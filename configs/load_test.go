package configs

import (
	"math"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/evofarm/evofarm/games"
)

func TestDefaults(t *testing.T) {
	config := mustLoad(t, Sources{})
	wantEqual(t, "settings", exported(config), Config{
		Data: ".evofarm", Out: "solutions", Time: 10 * time.Second, Hosts: []string{}, Log: Log{Format: "text", Level: "info"},
		Keep: Keep{History: 64, RunnersUp: 8, Builds: 16, Rejects: 4, Revisions: 8, Megabytes: 64}, JudgeTime: 5 * time.Minute,
		Submit: Submit{Interval: time.Second, Timeout: time.Minute, PollInterval: 10 * time.Second, LeaderboardInterval: 5 * time.Minute},
	})
	wantEqual(t, "tuning", config.Tuning("maze", "plain"), Tuning{
		Strategy: "auto",
		Priority: 1, ProblemWeight: 1,
		Job:        Job{Time: 50 * time.Millisecond, MaxTime: time.Minute, Steps: 200000, Megabytes: 64},
		Population: Population{Size: 256, Megabytes: 16, Shared: true, Exchange: true},
		Walk:       Walk{BagSize: 100},
		Evolve:     Evolve{BagSize: 100, ChainLength: 3, LinkLength: 5},
		Replicate:  []float64{1, 2},
		Weights:    games.Weights{Moves: []float64{10, 0.5}, Guide: []float64{3}},
		Options:    games.Options{"phrases": {"ei!", "a, b"}},
	})
}

func TestEachKeyReachesItsField(t *testing.T) {
	config := mustLoad(t, Sources{Flags: set(
		"data=d", "out=o", "farm=http://f:1", "listen=:2", "redis=redis://r:3", "nats=n:4,tls://m:4", "nats_listen=[::1]:5",
		"token=t", "time=1h30m", "steps=1e6", "threads=010", "seed=18446744073709551615", "strategy=walk",
		"token_file=tf", "hosts=a,b", "advertise=http://a:6", "health_listen=:7", "mirror=m", "log.format=json", "log.level=warn",
		"known=k.tsv", "priority=2.5", "problem_weight=4", "paused=true", "target=-3.50", "population.shared=false", "population.exchange=false",
		"job.time=1s", "job.max_time=3s", "job.steps=1_000", "job.megabytes=9", "population.size=11", "population.megabytes=12",
		"walk.bag_size=13", "evolve.bag_size=14", "evolve.chain_length=15", "evolve.link_length=0x10",
		"keep.history=17", "keep.runners_up=18", "keep.rejects=19", "keep.revisions=20", "keep.builds=21", "keep.megabytes=23", "known_column=record", "judge_time=22s", "allow_commands=true", "compose=true",
		"submit.interval=24s", "submit.problem_interval=25s", "submit.limit=26", "submit.timeout=27s", "submit.poll_interval=28s",
		"submit.leaderboard_interval=29s", "submit.deadline=2021-07-12T12:00:00Z",
		"games.maze.replicate.door=0.25", "games.maze.moves.step=1e9", "games.maze.guide.distance=0",
		"games.maze.options.phrases=x, y", "games.sums.replicate.carry=1000",
	)})
	wantEqual(t, "settings", exported(config), Config{
		Data: "d", Out: "o", Farm: "http://f:1", Listen: ":2", Redis: "redis://r:3", NATS: "n:4,tls://m:4", NATSListen: "[::1]:5",
		TokenFile: "tf", Hosts: []string{"a", "b"}, Advertise: "http://a:6", HealthListen: ":7", Mirror: "m", Log: Log{Format: "json", Level: "warn"},
		Token: "t", Known: "k.tsv", Time: 90 * time.Minute, Steps: 1e6, Threads: 10, Seed: math.MaxUint64,
		Keep: Keep{History: 17, RunnersUp: 18, Rejects: 19, Revisions: 20, Builds: 21, Megabytes: 23}, KnownColumn: "record", JudgeTime: 22 * time.Second, AllowCommands: true, Compose: true,
		Submit: Submit{
			Interval: 24 * time.Second, ProblemInterval: 25 * time.Second, Limit: 26, Timeout: 27 * time.Second, PollInterval: 28 * time.Second,
			LeaderboardInterval: 29 * time.Second, Deadline: time.Date(2021, 7, 12, 12, 0, 0, 0, time.UTC),
		},
	})
	wantEqual(t, "tuning", config.Tuning("maze", "plain"), Tuning{
		Strategy: "walk",
		Priority: 2.5, ProblemWeight: 4,
		Paused:     true,
		Target:     "-3.50",
		Job:        Job{Time: time.Second, MaxTime: 3 * time.Second, Steps: 1000, Megabytes: 9},
		Population: Population{Size: 11, Megabytes: 12},
		Walk:       Walk{BagSize: 13},
		Evolve:     Evolve{BagSize: 14, ChainLength: 15, LinkLength: 16},
		Replicate:  []float64{1, 0.25},
		Weights:    games.Weights{Moves: []float64{1e9, 0.5}, Guide: []float64{0}},
		Options:    games.Options{"phrases": {"x", "y"}},
	})
	wantEqual(t, "other game", config.Tuning("sums", "plain").Replicate, []float64{1000})
}

func TestPrecedence(t *testing.T) {
	config := mustLoad(t, Sources{
		File:        saved(t, "c.yaml", "keep: {history: 1, runners_up: 1, rejects: 1}"),
		Environment: []string{"EVOFARM_KEEP_RUNNERS_UP=2", "EVOFARM_KEEP_REJECTS=2", "EVOFARM_KEEP_HISTORY="},
		Flags:       set("keep.rejects=9", "keep.rejects=3"),
	})
	wantEqual(t, "keep", config.Keep, Keep{History: 1, RunnersUp: 2, Builds: 16, Rejects: 3, Revisions: 8, Megabytes: 64})
}

func TestUnknownVariableOnlyWarns(t *testing.T) {
	config := mustLoad(t, Sources{Environment: []string{
		"EVOFARM_TOKN=hush", "EVOFARM_CONFIG=absent.yaml", "TIME=1", "EVOFARM_GAMES_MAZE_MOVES_TURN_BACK=4",
	}})
	wantEqual(t, "warnings", config.Warnings, []string{"EVOFARM_TOKN is not a setting and is ignored; did you mean EVOFARM_TOKEN?"})
	wantEqual(t, "moves", config.Tuning("maze", "plain").Weights.Moves, []float64{10, 4})
}

func TestListInAFlag(t *testing.T) {
	for text, want := range map[string][]string{"": {}, "a": {"a"}, `["a, b", c]`: {"a, b", "c"}} {
		config := mustLoad(t, Sources{Flags: set("games.maze.options.phrases=" + text)})
		wantEqual(t, text, config.Tuning("maze", "plain").Options["phrases"], want)
	}
}

// samples say the same in each format.
var samples = map[string]string{
	"c.yaml": `time: 1m
seed: 9007199254740993
out: résultats
Job:
  steps: 5
job.time: 1s
keep:
games:
  maze:
    replicate.coin: 2.5
    options: {phrases: [Ab]}
problems:
  - match: Big.*
    evolve: {bag_size: 7}
`,
	"c.TOML": `time = "1m"
seed = 9007199254740993
out = "résultats"
job = {steps = 5, time = "1s"}
[games.maze]
replicate.coin = 2.5
options.phrases = ["Ab"]
[[problems]]
match = "Big.*"
evolve.bag_size = 7
`,
	"c.json": `{"time": "1m", "seed": 9007199254740993, "out": "résultats",
"job": {"steps": 5, "time": "1s"},
"games": {"maze": {"replicate.coin": 2.5, "options": {"phrases": ["Ab"]}}},
"problems": [{"match": "Big.*", "evolve.bag_size": 7}]}
`,
}

func TestFormatsAndEncodingsAgree(t *testing.T) {
	want := mustLoad(t, Sources{File: saved(t, "c.yaml", samples["c.yaml"])})
	wantEqual(t, "seed", want.Seed, 1<<53+1)
	wantEqual(t, "override", want.Tuning("maze", "Big.1").Evolve.BagSize, 7)

	for name, clean := range samples {
		windows := strings.ReplaceAll(clean, "\n", "\r\n")
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
		if err != nil {
			t.Fatal(err)
		}
		for encoding, content := range map[string]string{"clean": clean, "BOM and CRLF": "\uFEFF" + windows, "UTF-16": wide} {
			t.Run(name+" "+encoding, func(t *testing.T) {
				wantSameSettings(t, mustLoad(t, Sources{File: saved(t, name, content)}), want)
			})
		}
		t.Run(name+" from Notepad", func(t *testing.T) {
			wantSameSettings(t, mustLoad(t, Sources{File: saved(t, name+".txt", windows)}), want)
		})
	}
}

func TestAGlobMatchesAccentsAsMacOSSpellsThem(t *testing.T) {
	config := mustLoad(t, Sources{File: saved(t, "c.yaml", "problems: [{match: cafe\u0301*, evolve.bag_size: 7}]")})
	wantEqual(t, "override", config.Tuning("maze", "caf\u00e91").Evolve.BagSize, 7)
}

func TestEmptyFileGivesDefaults(t *testing.T) {
	for name, content := range map[string]string{"a.yaml": "", "b.yaml": "---\n# none\n---\n", "c.yaml": "problems:\ntoken:", "a.toml": "", "a.json": "\n"} {
		wantSameSettings(t, mustLoad(t, Sources{File: saved(t, name, content)}), mustLoad(t, Sources{}))
	}
}

func TestAnchorsAndMerges(t *testing.T) {
	config := mustLoad(t, Sources{File: saved(t, "c.yaml", `
problems:
  - &shared {match: a, strategy: walk, walk.bag_size: 3}
  - {<<: *shared, match: b, walk.bag_size: 4}
`)})
	tuning := config.Tuning("maze", "b")
	wantEqual(t, "strategy", tuning.Strategy, "walk")
	wantEqual(t, "bag size", tuning.Walk.BagSize, 4)
}

func TestEveryFormatHasTrueAndFalse(t *testing.T) {
	for name, content := range map[string]string{
		"c.yaml": "paused: true\npopulation.shared: false",
		"c.json": `{"paused": true, "population": {"shared": false}}`,
		"c.toml": "paused = true\npopulation.shared = false",
	} {
		tuning := mustLoad(t, Sources{File: saved(t, name, content)}).Tuning("maze", "plain")
		wantEqual(t, name, []bool{tuning.Paused, tuning.Population.Shared}, []bool{true, false})
	}
}

func TestJSONThatIsNotQuiteYAML(t *testing.T) {
	content := "\t{\n\t\"out\":\"a\\/\\ud83d\\ude00\",\n\t\"seed\":18446744073709551615}\n\t\n"
	config, err := Load(testSchema, Sources{File: saved(t, "c.json", content)})
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "out", config.Out, "a/\U0001F600")
	wantEqual(t, "seed", config.Seed, 1<<64-1)
}

func TestATOMLScoreKeepsItsDigits(t *testing.T) {
	for written, want := range map[string]string{"1234567.5": "1234567.5", "-0.00001": "-0.00001", "2e9": "2000000000", "12": "12"} {
		config := mustLoad(t, Sources{File: saved(t, "c.toml", "target = "+written)})
		wantEqual(t, written, config.Tuning("maze", "plain").Target, want)
	}
}
