package configs

import (
	"fmt"
	"testing"
)

func TestDifferencesAreNamed(t *testing.T) {
	load := func(content string) *Config { return mustLoad(t, Sources{File: saved(t, "farm.yaml", content)}) }
	const coin, flood = "games.maze.replicate.coin", "problems: [{match: flood*, priority: 5}]\n"
	for _, c := range []struct{ before, after, want string }{
		{"priority: 1", coin + ": 3", "[" + coin + " 1 → 3]"},
		{"job.max_time: 5s", "job.max_time: 60s", "[job.max_time 5s → 1m]"},
		{"job.max_time: 60s", "paused: false", "[]"},
		{"target: 7", "paused: true", `[paused false → true target 7 → ""]`},
		{"priority: 2", "priority: 2\n" + flood, "[priority 2 → 5 for flood*]"},
		{"problems: [{match: 'big*', priority: 5}]", "problems: [{match: 'big*', priority: 5}, {match: big1, priority: 1}]", "[priority 5 → 1 for big1]"},
		{flood, "priority: 2", "[priority 1 → 2 priority 5 → 2 for flood*]"},
		{"token: first-secret", "token: other-secret\nredis: redis://:pass@host\nsubmit.command: send KEY {answer}", "[]"},
	} {
		earlier := load(c.before).Given()
		wantEqual(t, c.before+" to "+c.after, fmt.Sprint(load(c.after).DifferencesFrom(earlier)), c.want)
	}
	wantEqual(t, "the given secrets", len(load("token: a-secret\nnats: nats://me:pass@host").Given()), 0)
}
