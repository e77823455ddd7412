package halite

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/league"
	"github.com/evofarm/evofarm/internal/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, and should contain %q", err, want)
	}
}

// An officialReplay is one row of the index of the official engine's replays, keyed by
// column.
type officialReplay map[string]string

func officials(tb testing.TB) (all []officialReplay) {
	index := csv.NewReader(bytes.NewReader(must(os.ReadFile(testenv.Shared(tb, "games", "halite", "replays", "INDEX.tsv")))))
	index.Comma = '\t'
	rows := must(index.ReadAll())
	for _, row := range rows[1:] {
		o := officialReplay{}
		for i, heading := range rows[0] {
			o[heading] = row[i]
		}
		all = append(all, o)
	}
	return all
}

func (o officialReplay) number(column string) int { return must(strconv.Atoi(o[column])) }

func (o officialReplay) numbers(column string) (numbers []int) {
	for word := range strings.SplitSeq(o[column], ",") {
		numbers = append(numbers, must(strconv.Atoi(word)))
	}
	return numbers
}

func (o officialReplay) replay(tb testing.TB) *replay {
	zipped := must(os.ReadFile(testenv.Shared(tb, "games", "halite", "replays", o["file"])))
	return must(readReplay(tb.Context(), must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(zipped)))))))
}

// builtIn returns a bot with some of its parameters changed, as by `"hold": 3`.
func builtIn(name, changes string) games.Player {
	return must(league.ReadPlayer(game{}, []byte(`{"bot": "`+name+`", "parameters": {`+changes+`}}`)))
}

func newMatch(seed uint64, side int, players ...games.Player) games.Match {
	match := games.Match{Seed: seed, Players: players}
	for _, condition := range conditions() {
		match.Conditions = append(match.Conditions, condition.Default)
	}
	match.Conditions[conditionSize] = side
	return match
}

// record plays a match, and reads its replay back.
func record(tb testing.TB, match games.Match) (games.Result, *replay) {
	var file bytes.Buffer
	match.Record = &file
	result := must(game{}.Play(tb.Context(), match))
	return result, must(readReplay(tb.Context(), file.Bytes()))
}

// sketch makes a world from rows of cells, such as "a30" for player 1's piece and
// "30" for a neutral cell. Every production is 2, and the rest of the map is rock.
func sketch(rows ...string) *world {
	w := &world{grid: newGrid(minMapSide, minMapSide), players: minPlayers}
	w.production, w.sites = make([]uint8, w.size()), make([]site, w.size())
	for c := range w.sites {
		w.sites[c].strength = maxStrength
	}
	for y, row := range rows {
		for x, word := range strings.Fields(row) {
			c := w.at(x, y)
			if word[0] >= 'a' {
				w.sites[c].owner = word[0] - 'a' + 1
				word = word[1:]
			}
			w.production[c], w.sites[c].strength = 2, uint8(must(strconv.Atoi(word)))
		}
	}
	return w
}
