package halite

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
)

// A script is a fake program that sends its lines, and then times out.
type script struct {
	lines  []string
	heard  []string
	limits []time.Duration
}

func (s *script) Send(text []byte) { s.heard = append(s.heard, string(text)) }

func (s *script) Receive(_ context.Context, limit time.Duration) ([]byte, error) {
	s.limits = append(s.limits, limit)
	if len(s.limits) > len(s.lines) {
		return nil, errors.New("was late")
	}
	return []byte(s.lines[len(s.limits)-1]), nil
}

func TestForfeits(t *testing.T) {
	silent := &script{}
	late := &script{lines: []string{"late", "", ""}}
	rude := &script{lines: []string{"rude", "1 -1 0"}}
	result, r := record(t, newMatch(1, 16, games.Player{Name: "./late.py", Link: late}, games.Player{Link: rude}, games.Player{Link: silent}, builtIn("field", "")))
	for seat, want := range []games.Standing{
		{Rank: 2, Forfeit: "on turn 3: was late"},
		{Rank: 3, Forfeit: `on turn 1: sent "-1 0" at column 3, where only digits and spaces are allowed`},
		{Rank: 4, Forfeit: "at start-up: was late"},
		{Rank: 1},
	} {
		if got := result.Standings[seat]; got.Rank != want.Rank || got.Forfeit != want.Forfeit || r.ranking().ranks()[seat] != want.Rank {
			t.Errorf("seat %d has %+v, not %+v", seat, got, want)
		}
	}
	if len(silent.heard) != 1 || len(rude.heard) != 2 || late.limits[0] != 30*time.Second || late.limits[1] != 1500*time.Millisecond {
		t.Errorf("the programs got %d and %d messages, and the limits %v", len(silent.heard), len(rude.heard), late.limits)
	}
	if want := []string{"late", "rude", failedStartName(2), "field"}; !slices.Equal(r.names, want) {
		t.Errorf("the replay's names are %q, not %q", r.names, want)
	}
	if notes, err := r.Check(t.Context()); err != nil || len(notes) != 3 {
		t.Errorf("the check gives %q and %v", notes, err)
	}
}

func TestMatchInWhichNobodyStarts(t *testing.T) {
	result, r := record(t, newMatch(1, 12, games.Player{Link: &script{}}, games.Player{Link: &script{}}))
	if _, err := r.Check(t.Context()); err != nil || result.Turns != 0 || result.Standings[1].Rank != 1 {
		t.Errorf("the result is %+v, and the check gives %v", result, err)
	}
}

func TestWireFormat(t *testing.T) {
	w := &world{grid: newGrid(3, 2), production: []uint8{1, 2, 3, 4, 5, 6}, sites: []site{{0, 10}, {1, 55}, {1, 12}, {2, 9}, {0, 30}, {0, 11}}}
	if got, want := string(appendGreeting(nil, w, 2)), "2\n3 2 \n1 2 3 4 5 6 \n1 0 2 1 1 2 2 0 10 55 12 9 30 11 \n"; got != want {
		t.Errorf("the greeting is %q, not %q", got, want)
	}
	for line, want := range map[string][2]order{
		"":                              {},
		" 1 0  2 2 0 4 \r":              {east, west},
		"1 0 2 1 0 3":                   {south},
		"0 1 2 0 0 2 2 0 1":             {still, north},
		"1 0 1 3 0 1 2 0 1":             {north},
		"1 0 1 2 0":                     {north},
		"1 0 7 2 0 258":                 {7, east},
		"1 0 1 2 0 99999999999 1 0 3":   {north},
		"1 0 1 65538 0 1 2 0 1 2 0 1  ": {north},
	} {
		orders := make([]order, w.size())
		if err := readOrders([]byte(line), w, 1, orders); err != nil || !slices.Equal(orders, []order{still, want[0], want[1], still, still, still}) {
			t.Errorf("%q gives %v and %v", line, orders, err)
		}
	}
	for _, line := range []string{"1\t0 1", "1 0 1\r\r", "1 0 1 ok", "1 0 +1", "\xff"} {
		wantError(t, readOrders([]byte(line), w, 1, nil), "only digits and spaces")
	}
}

// A contestProcess is the contest command, at the end of two pipes.
type contestProcess struct {
	in  io.Writer
	out *bufio.Reader
}

func enter(t *testing.T, args ...string) games.Player {
	stdin, in := io.Pipe()
	out, stdout := io.Pipe()
	done := make(chan error)
	// Writing to the missing Stderr would panic.
	go func() {
		done <- game{}.Enter(context.Background(), games.Entry{Args: args, Stdin: stdin, Stdout: stdout})
	}()
	t.Cleanup(func() {
		if err := errors.Join(in.Close(), <-done); err != nil {
			t.Error(err)
		}
	})
	return games.Player{Link: contestProcess{in, bufio.NewReader(out)}}
}

func (e contestProcess) Send(text []byte) { must(e.in.Write(text)) }

func (e contestProcess) Receive(context.Context, time.Duration) ([]byte, error) {
	line, err := e.out.ReadString('\n')
	return []byte(strings.TrimSuffix(line, "\n")), err
}

func TestEntryPlaysAsTheBuiltInBot(t *testing.T) {
	file := filepath.Join(t.TempDir(), "mine.params.json")
	if err := os.WriteFile(file, []byte(`{"bot": "claims", "parameters": {"hold": 4}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	// An entry is not told the seed, and takes it to be 0.
	wantResult, want := record(t, newMatch(0, 15, builtIn(strongestBot, ""), builtIn("claims", `"hold": 4`), builtIn("field", "")))
	result, got := record(t, newMatch(0, 15, enter(t), enter(t, file), enter(t, "field")))
	if !reflect.DeepEqual(result, wantResult) || !slices.Equal(got.frames, want.frames) || got.names[1] != "evofarm claims" {
		t.Errorf("%q end with %+v, not %+v", got.names, result, wantResult)
	}
}

func TestEntryRefusesBadInput(t *testing.T) {
	const start = "1\r\n2 1\r\n3 4\r\n1 1 1 0 9 9\r\n"
	for _, c := range []struct{ args, input, want string }{
		{"nobody", "", `"nobody" is neither a built-in bot (claims, field, planner) nor a parameter file`},
		{"field claims", "", `unexpected argument "claims"`},
		{"halite.go", "", "halite.go: line 1: it is not valid JSON"},
		{"", "", "line 1 should be the bot's tag: the input has ended"},
		{"", "7\n", `line 1 should be the bot's tag: number 1 must be from 1 to 6, not "7"`},
		{"", "1\n2 1\n3\n", "line 3 should be the productions: the line has too few numbers"},
		{"", start + "3 1 9 9\n", `line 5 should be a map: number 1 must be from 1 to 2, not "3"`},
		{"", start + "2 1 9 9 9\n", "line 5 should be a map: the line goes on after its 4 numbers"},
	} {
		wantError(t, game{}.Enter(t.Context(), games.Entry{Args: strings.Fields(c.args), Stdin: strings.NewReader(c.input), Stdout: io.Discard}), c.want)
	}
}

func TestContestSizes(t *testing.T) {
	seen := map[int]bool{}
	for seed := range uint64(60) {
		match := newMatch(seed, 12, games.Player{}, games.Player{})
		match.Conditions[conditionContestSize] = 1
		// With two players, the map's side is the requested size, or one less.
		seen[(startOf(match).width+1)/5*5] = true
	}
	if len(seen) != 7 || !seen[20] || !seen[50] {
		t.Errorf("the sides are %v", seen)
	}
}
