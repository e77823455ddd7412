package lifter

import (
	"context"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
)

type solver = func(context.Context, games.Task) ([][]byte, error)

func enter(ctx context.Context, stdin io.Reader, solve solver, args ...string) (stdout string, err error) {
	var out strings.Builder
	err = New().(games.Contestant).Enter(ctx, games.Entry{Args: args, Stdin: stdin, Stdout: &out, Stderr: io.Discard, Solve: solve})
	return out.String(), err
}

func neverSolve(t *testing.T) solver {
	return func(context.Context, games.Task) ([][]byte, error) {
		t.Error("Solve was called")
		return nil, nil
	}
}

func TestEntryPassesOnMapAndFlags(t *testing.T) {
	files := []games.File{{Name: "stdin.map", Data: []byte(fullMap)}}
	for args, want := range map[string]games.Task{
		"":                      {Files: files},
		"--time 2s --threads=3": {Files: files, Time: 2 * time.Second, Threads: 3},
	} {
		out, err := enter(t.Context(), strings.NewReader(fullMap), func(_ context.Context, task games.Task) ([][]byte, error) {
			if !reflect.DeepEqual(task, want) {
				t.Errorf("%q: got the task %+v, want %+v", args, task, want)
			}
			return [][]byte{[]byte("RR\n")}, nil
		}, strings.Fields(args)...)
		if out != "RR\n" || err != nil {
			t.Errorf("%q: got %q and %v", args, out, err)
		}
	}
}

func TestInterruptedEntryPrintsWhatItHas(t *testing.T) {
	for want, best := range map[string][]byte{"R\n": []byte("R\n"), "\n": nil} {
		ctx, interrupt := context.WithCancel(t.Context())
		out, err := enter(ctx, strings.NewReader(fullMap), func(ctx context.Context, _ games.Task) ([][]byte, error) {
			interrupt()
			return [][]byte{best}, ctx.Err()
		})
		if out != want || err != nil {
			t.Errorf("got %q and %v, want %q", out, err, want)
		}
	}
}

func TestInterruptEndsTheWaitForInput(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	stdin, terminal := io.Pipe()
	t.Cleanup(func() { _ = terminal.Close() })
	go func() {
		_, _ = io.WriteString(terminal, "###") // returns once the entry is reading
		interrupt()
	}()
	if out, err := enter(ctx, stdin, neverSolve(t)); out != "\n" || err != nil {
		t.Errorf("got %q and %v, want the empty route", out, err)
	}
}

func TestEntryReportsAFailedFarm(t *testing.T) {
	failure := errors.New("no farm")
	out, err := enter(t.Context(), strings.NewReader(fullMap), func(context.Context, games.Task) ([][]byte, error) { return nil, failure })
	if out != "" || !errors.Is(err, failure) {
		t.Errorf("got %q and %v", out, err)
	}
}

func TestEntryHelp(t *testing.T) {
	if out, err := enter(t.Context(), nil, neverSolve(t), "--help"); !strings.Contains(out, "--threads N") || err != nil {
		t.Errorf("got %q and %v", out, err)
	}
}

func TestEntryRefusesBadInput(t *testing.T) {
	testenv.Slow(t)
	for _, test := range []struct{ args, stdin, want string }{
		{"--time 5", fullMap, "--time: 5 has no unit"},
		{"--time -1s", fullMap, "--time: -1s is too short"},
		{"--threads -1", fullMap, "--threads: -1 is out of range"},
		{"--fast", fullMap, "-fast"},
		{"a.map", fullMap, "the map goes on standard input"},
		{"", "", "standard input: line 1: the map is empty"},
		{"", "R?", "standard input: line 1, column 2"},
		{"", strings.Repeat("#", maxMapBytes+1), "over the limit of 64 MB"},
	} {
		out, err := enter(t.Context(), strings.NewReader(test.stdin), neverSolve(t), strings.Fields(test.args)...)
		if out != "" || err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q: got %q and %v, want %s", test.args, out, err, test.want)
		}
	}
}
