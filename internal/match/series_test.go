//go:build unix

package match

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/league"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// againstIdle has a shell script play two matches.
func againstIdle(script string, patience int) Series {
	idle, _ := league.BuiltIn(toygame.Tug{}, "idle")
	return Series{
		Game: toygame.Tug{}, Entrants: []Entrant{{Command: []string{"sh", "-c", script}}, {Player: idle}},
		Conditions: []int{3, patience}, Matches: 2, FirstSeed: 7, Threads: 2,
	}
}

func run(t *testing.T, s Series) Row {
	t.Helper()
	table := NewTable(s)
	s.Played = func(played Played) error {
		table.Add(played)
		return nil
	}
	if err := s.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	return table.Bots[0]
}

func TestAnOutsideBotPlays(t *testing.T) {
	if row := run(t, againstIdle(`while read rope; do echo noise >&2; printf '9\r\n'; done`, 60_000)); row.Wins != 2 || row.Forfeits != 0 {
		t.Errorf("got %+v", row)
	}
}

func TestAFaultyBotForfeits(t *testing.T) {
	for reason, bot := range map[string]struct {
		script   string
		patience int
	}{
		"it ended (exit code 3): no luck": {`read rope; echo 1; echo first >&2; echo no luck >&2; exit 3`, 60_000},
		"it ended (killed by SIGSEGV)":    {`ulimit -c 0; kill -SEGV $$`, 60_000},
		"it did not answer within 20ms":   {`printf 9; sleep 600`, 20},
		`"hello" is not a digit`:          {`yes hello`, 60_000},
		"it wrote a line of over 1 MB":    {`cat /dev/zero`, 60_000},
		"it closed its output":            {`exec >&-; sleep 600`, 60_000},
	} {
		t.Run(reason, func(t *testing.T) {
			t.Parallel()
			row := run(t, againstIdle(bot.script, bot.patience))
			if row.Wins != 0 || row.Forfeits != 2 || row.FirstForfeits[0] != (Forfeit{7, 1, reason}) || row.FirstForfeits[1] != (Forfeit{8, 2, reason}) {
				t.Errorf("got %+v", row)
			}
		})
	}
}

func TestAForfeitIsNeverAWin(t *testing.T) {
	table := NewTable(againstIdle("", 1))
	table.Add(Played{Result: games.Result{Standings: []games.Standing{{Rank: 1, Forfeit: "late"}, {Rank: 2, Forfeit: "late"}}}})
	if row := table.Bots[0]; row.Wins != 0 || row.Forfeits != 1 || row.MeanRank != 1 {
		t.Errorf("got %+v", row)
	}
}

func TestAnInterruptLeavesNoProcessAndBlamesNobody(t *testing.T) {
	if _, err := os.Stat("/proc/self"); err != nil {
		t.Skip("it looks in /proc")
	}
	note := filepath.Join(t.TempDir(), "fork")
	s := againstIdle(`sleep 600 & echo $! >> '`+note+`'; echo 9; echo 9; echo 9; wait`, 60_000)
	ctx, interrupt := context.WithCancel(t.Context())
	s.Matches, s.Played = 1000, func(played Played) error {
		interrupt()
		if played.Standings[0].Forfeit+played.Standings[1].Forfeit != "" {
			t.Errorf("got %+v", played)
		}
		return nil
	}
	if err := s.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("the series ended with %v", err)
	}
	forks, err := os.ReadFile(note)
	if err != nil {
		t.Fatal(err)
	}
	for fork := range strings.FieldsSeq(string(forks)) {
		if _, err := strconv.Atoi(fork); err != nil {
			t.Fatal(err)
		}
		// One that is dead but not yet reaped has no command line.
		if line, _ := os.ReadFile("/proc/" + fork + "/cmdline"); len(line) > 0 {
			t.Errorf("%q is left", line)
		}
	}
}
