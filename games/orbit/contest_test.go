package orbit

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
)

func sharedText(t *testing.T, elem ...string) string {
	t.Helper()
	data, err := os.ReadFile(testenv.Shared(t, "games", "orbit", filepath.Join(elem...)))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestTheContestsGamesAreReproduced(t *testing.T) {
	entries, err := os.ReadDir(testenv.Shared(t, "games", "orbit", "games"))
	if err != nil {
		t.Fatal(err)
	}
	transitions := 0
	for _, entry := range entries {
		t.Run(entry.Name(), func(t *testing.T) {
			rec := checked(t, sharedText(t, "games", entry.Name()))
			transitions += rec.Frames() - 1
			var frame games.Frame
			rec.Draw(rec.Frames()-1, &frame)
			if len(frame.Shapes) == 0 || frame.Banner == "" {
				t.Errorf("the last frame is %+v", frame)
			}
		})
	}
	if len(entries) != 16 || transitions != 911 {
		t.Errorf("checked %d transitions of %d games, want 911 of 16", transitions, len(entries))
	}
}

func TestStatesAreWrittenAsTheContestsAre(t *testing.T) {
	text := sharedText(t, "games", "duel-crash.jsonl")
	rec := read(t, text)
	for i, line := range strings.SplitAfter(text, "\n")[:3] {
		written := encodeLine(rec.header)
		if i > 0 {
			written = encodeLine((&battle{tick: i - 1, ships: rec.states[i-1]}).wire())
		}
		if string(written) != line {
			t.Errorf("line %d is written as\n%s, want\n%s", i+1, written, line)
		}
	}
}

func TestTheContestsShots(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(sharedText(t, "laser.csv"))).ReadAll()
	if err != nil || len(rows) != 1+2769 {
		t.Fatalf("read %d rows: %v", len(rows), err)
	}
	for _, row := range rows[1:] {
		var dx, dy, power, want int
		if _, err := fmt.Sscan(strings.Join(row, " "), &dx, &dy, &power, &want); err != nil {
			t.Fatal(err)
		}
		b := inVoid(shipAtRest(0, attacker, vec{}, stats{laser: power, cores: 1}))
		b.advance([2][]command{attacker: {shoot(0, dx, dy, power)}})
		if got := b.ships[0].done.shot.damage; got != want {
			t.Errorf("%v: the damage is %d", row, got)
		}
		if guess := bearingOf(vec{dx, dy}).estimate(power); (dx != 0 || dy != 0) && guess != want && guess != want-1 {
			t.Errorf("%v: the estimate is %d", row, guess)
		}
	}
}
