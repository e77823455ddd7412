package arguments

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
)

type given struct {
	threads int
	seed    uint64
	length  time.Duration
	printed string
}

func read(line string) (got given, over bool, err error) {
	flags := NewContest("toy", "the help")
	flags.Var(Threads(&got.threads), "threads", "")
	flags.Var(Whole(&got.seed, 0, math.MaxUint64), "seed", "")
	flags.VarP(Duration(&got.length), "t", "t", "")
	flags.Bool("json", false, "")
	var out strings.Builder
	over, err = flags.Read(games.Entry{Args: strings.Fields(line), Stdout: &out}, func(others []string) error {
		if len(others) > 1 {
			return errors.New("too many")
		}
		return nil
	})
	got.printed = out.String()
	return got, over, err
}

func TestValuesAndHelpAreRead(t *testing.T) {
	for line, want := range map[string]given{
		"--threads 010 file --seed=18446744073709551615 -t 1.5s": {10, math.MaxUint64, 1500 * time.Millisecond, ""},
		"-h":          {printed: "the help"},
		"file --help": {printed: "the help"},
	} {
		if got, over, err := read(line); got != want || over != (want.printed != "") || err != nil {
			t.Errorf("%s: got %+v, %t, %v", line, got, over, err)
		}
	}
}

func TestAFaultNamesTheFlagAndTheCure(t *testing.T) {
	for line, want := range map[string]string{
		"--bad":          "unknown flag: --bad",
		"-x":             "unknown flag: -x",
		"-seed 1":        "unknown flag: -seed; a long name takes two dashes",
		"--threads":      "--threads needs a value",
		"--threads 1.5":  `--threads: "1.5" is not a whole number; give a whole number from 0 to 4096`,
		"--threads 4097": "--threads: 4097 is out of range; give a whole number from 0 to 4096",
		"--seed -1":      "--seed: -1 is out of range; give a whole number from 0 to 18446744073709551615",
		"-t 5":           "-t: 5 has no unit; write 5s for seconds, or use ms, m or h",
		"-t soon":        `-t: "soon" is not a duration; give one such as 500ms, 30s or 5m`,
		"-t 0":           "-t: 0 is too short; give at least 1ms",
		"--json=3":       `--json: "3" is neither true nor false`,
		"one two":        "too many",
	} {
		want += "\nsee \"evofarm contest toy --help\""
		if _, over, err := read(line); !over || err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}
