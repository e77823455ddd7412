package galaxy

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
)

func enter(tb testing.TB, input string, args ...string) (output string, err error) {
	var out strings.Builder
	err = game{}.Enter(tb.Context(), games.Entry{Args: args, Stdin: strings.NewReader(input), Stdout: &out})
	return out.String(), err
}

// goldenQueries returns the golden lines of each sequence, and what a user would give to get them.
func goldenQueries(tb testing.TB) (lines, queries map[string]string) {
	lines = map[string]string{}
	queries = map[string]string{}
	for line := range strings.Lines(readFile(tb, sharedPath(tb, "golden.jsonl"))) {
		var q query
		check(tb, json.Unmarshal([]byte(line), &q))
		bare, err := json.Marshal(q)
		check(tb, err)
		name := strings.Trim(string(q.Seq), `"`)
		lines[name] += line
		queries[name] += string(bare) + "\n"
	}
	return lines, queries
}

func TestGoldenSteps(t *testing.T) {
	golden, queries := goldenQueries(t)
	steps := 0
	for name, input := range queries {
		output, err := enter(t, input, sharedPath(t, "galaxy.txt"))
		check(t, err)
		got := strings.SplitAfter(output, "\n")
		for i, want := range strings.SplitAfter(golden[name], "\n") {
			if i == len(got) || got[i] != want {
				t.Fatalf("%s, step %d: got\n%swant\n%s", name, i, got[min(i, len(got)-1)], want)
			}
		}
		steps += len(got) - 1
	}
	if steps != 158 {
		t.Errorf("%d steps were checked", steps)
	}
}

func BenchmarkGoldenSequences(b *testing.B) {
	_, queries := goldenQueries(b)
	for name, input := range queries {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := enter(b, input, sharedPath(b, "galaxy.txt"))
				check(b, err)
			}
		})
	}
}

func TestEachLineIsAnsweredAtOnceUntilAnInterrupt(t *testing.T) {
	stdin, typing := io.Pipe()
	stateSummary, stdout := io.Pipe()
	defer func() { check(t, typing.Close()) }()
	ctx, interrupt := context.WithCancel(t.Context())
	done := make(chan error)
	go func() {
		done <- game{}.Enter(ctx, games.Entry{Args: []string{examplePath}, Stdin: stdin, Stdout: stdout})
	}()
	replies := bufio.NewScanner(stateSummary)
	for _, step := range [][2]string{
		{"\uFEFF" + `{"event":{"pair":[-6,-3]}}`, `"state":[1,[1],0,[]]`},
		{"\r\n" + `{"event":{"pair":[9,9]}}`, `"state":[1,[1],0,[]]`},
		{`{"start":[1,[4],0,[]],"event":{"pair":[9,9]}}`, `"state":[1,[4],0,[]]`},
	} {
		_, err := io.WriteString(typing, step[0]+"\r\n")
		check(t, err)
		if !replies.Scan() || !strings.Contains(replies.Text(), step[1]) {
			t.Errorf("the reply to %s is %s", step[0], replies.Text())
		}
	}
	interrupt()
	if !errors.Is(<-done, context.Canceled) {
		t.Error("it does not say that it was interrupted")
	}
}

func TestContestFaults(t *testing.T) {
	const event = `{"event":0}` + "\n"
	for _, c := range []struct{ program, input, want string }{
		{returning("it = 1"), event + "{", "standard input: line 2: it is not valid JSON"},
		{returning("it = 1"), "[0,0]", "line 1: it has no event"},
		{returning("it = 1"), `{"event":0,"start":"x"}`, "line 1: start: data is made of"},
		{"a = ap", event, "program.txt: line 1: the expression ends early"},
		{"galaxy = t", event, "program.txt, on the event of line 1: its result is not a list of three"},
		{"galaxy = ap c galaxy", event, "the limit is 5000 steps"},
		{"galaxy = ap c galaxy", event, "; --max-steps allows more"},
		{"galaxy = ap t ap t ap ap cons 0 ap ap cons 0 ap ap cons ap ap cons 5 nil nil", event, "image 1 of its result is not a list of points"},
	} {
		_, err := enter(t, c.input, saved(t, c.program), "--max-steps", "5000")
		wantError(t, err, c.want)
	}
	_, err := enter(t, event)
	wantError(t, err, "name one program file")
}
