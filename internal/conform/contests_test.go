package conform_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/conform"
)

// A duel is won by the higher bid. It is its own problem and its own recording.
type duel struct {
	flaw  string
	calls atomic.Int64
}

func (d *duel) either(flaw string, flawed, sound float64) float64 {
	if d.flaw == flaw {
		return flawed
	}
	return sound
}

func (d *duel) drift(flaw string) float64 { return d.either(flaw, float64(d.calls.Add(1)), 0) }

func (*duel) Info() games.Info                                            { return games.Info{Name: "duel", AnswerEnding: ".bid"} }
func (*duel) Recognise(file games.File) bool                              { return file.Name == "one.duel" }
func (d *duel) Load(context.Context, games.Source) (games.Problem, error) { return d, nil }

func (d *duel) Judge(_ context.Context, answer []byte) (games.Verdict, error) {
	values, err := d.Values(answer)
	if d.flaw == "chokes on garbage" && strings.Contains(string(answer), "garbage") {
		return games.Verdict{}, errors.New("not UTF-8")
	}
	if err != nil || d.flaw == "refuses the defaults" {
		return games.Verdict{}, games.Invalid("no bid")
	}
	return games.Verdict{Score: int64(values[0] + d.drift("moody judge"))}, nil
}

func (d *duel) Parameters() []games.Parameter {
	return []games.Parameter{{Name: "bid", Default: d.either("wild default", 11, 2), Min: d.either("ratio from zero", 0, 1), Max: 10, Ratio: true}}
}

func (d *duel) Try(_ context.Context, trial games.Trial) (float64, error) {
	return d.either("no fitness", math.NaN(), trial.Values[0]) + d.drift("unseeded trial"), nil
}

func (d *duel) Answer(values []float64) []byte {
	return fmt.Append(nil, d.either("rounded answer", math.Round(values[0]), values[0]))
}

func (*duel) Values(answer []byte) ([]float64, error) {
	values := make([]float64, 1)
	_, err := fmt.Sscan(string(answer), &values[0])
	return values, err
}

func (d *duel) Sport() games.Sport {
	return games.Sport{
		Bots: []games.Bot{{Name: "bidder"}}, FewestSeats: 2, MostSeats: int(d.either("no seats", 0, 3)),
		Conditions: []games.Condition{{Name: "rounds", Default: int(d.either("wild condition", 9, 1)), Max: 5}},
	}
}

func (d *duel) Play(ctx context.Context, match games.Match) (games.Result, error) {
	result := games.Result{Turns: int(d.drift("unseeded match"))}
	for _, player := range match.Players[:int(d.either("forgets a third seat", 2, float64(len(match.Players))))] {
		standing := games.Standing{Rank: int(d.either("ranks from zero", 0, 1)), Merit: d.either("great merit", 2, 0.5)}
		if player.Link != nil && d.flaw != "lenient" {
			_, err := player.Link.Receive(ctx, 0)
			if d.flaw == "fails for a player" {
				return result, err
			}
			standing = games.Standing{Rank: 2, Forfeit: err.Error()}
		}
		result.Standings = append(result.Standings, standing)
	}
	if match.Record != nil {
		fmt.Fprint(match.Record, "bids ", d.drift("dated recording"))
	}
	return result, nil
}

func (*duel) RecogniseRecording(file games.File) bool { return file.Name == "one.record" }

func (d *duel) ReadRecording(_ context.Context, file games.File) (games.Recording, error) {
	if !strings.HasPrefix(string(file.Data), "bids") && d.flaw != "reads anything" {
		return nil, errors.New("line 1: no bids")
	}
	return duelRecord{d}, nil
}

type duelRecord struct{ *duel }

func (duelRecord) Legend() games.Legend { return games.Legend{Width: 1, Height: 1} }
func (duelRecord) Frames() int          { return 3 }
func (duelRecord) Outcome() string      { return "a draw" }

func (r duelRecord) Draw(index int, frame *games.Frame) {
	if r.flaw != "draws over" {
		frame.Shapes = nil
	}
	frame.Shapes = append(frame.Shapes, games.Shape{Size: r.either("negative shape", -1, float64(index))})
}

func (r duelRecord) Check(context.Context) ([]string, error) {
	if r.flaw == "cheats" {
		return nil, errors.New("turn 1 differs")
	}
	return nil, nil
}

var duelFile = games.File{Name: "one.duel"}

func TestFlawsOfParametersAndMatchesAreNamed(t *testing.T) {
	for flaw, want := range map[string]string{
		"":                     `^<nil>$`,
		"wild default":         `parameters: the parameter "bid" has the default 11`,
		"ratio from zero":      `Min must be above 0`,
		"rounded answer":       `after Answer, Values gives`,
		"no fitness":           `the fitness is NaN`,
		"unseeded trial":       `one trial gives the fitness`,
		"refuses the defaults": `the judge refuses the defaults`,
		"no seats":             `matches: its Sport: it has from 2 to 0 seats`,
		"wild condition":       `among the conditions, .*"rounds"`,
		"unseeded match":       `one match ends as`,
		"ranks from zero":      `bidder, bidder: seat 0 has the Rank 0`,
		"great merit":          `the Merit 2`,
		"forgets a third seat": `2 standings for 3 players`,
		"lenient":              `must forfeit and lose`,
		"fails for a player":   `a match of a program that has exited, bidder: it has exited`,
		"dated recording":      `recorded in two ways`,
		"reads anything":       `empty recording is not refused`,
		"draws over":           `frame 1: a call of Draw does not replace`,
		"negative shape":       `frame 2: shape 0 cannot be drawn`,
		"cheats":               `recording of a match: its own Check fails: turn 1`,
	} {
		err := conform.Check(t.Context(), &duel{flaw: flaw}, duelFile, games.File{Name: "one.record", Data: []byte("bids")})
		if !regexp.MustCompile(want).MatchString(fmt.Sprint(err)) {
			t.Errorf("%q: got %v, want a match for %s", flaw, err, want)
		}
	}
}

func TestRecordingsAmongTheFilesAreRead(t *testing.T) {
	err := conform.Check(t.Context(), &duel{}, games.File{Name: "one.record", Data: []byte("junk")})
	if want := "one.record: reading: line 1: no bids"; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestFlawsOfJudgesAreNamed(t *testing.T) {
	for flaw, want := range map[string]string{
		"":                  `^<nil>$`,
		"chokes on garbage": `garbage\\n": the judge neither .*not UTF-8`,
		"moody judge":       `the judge gives score -?\d+, then score`,
	} {
		err := conform.CheckJudge(t.Context(), &duel{flaw: flaw}, []byte("12"))
		if !regexp.MustCompile(want).MatchString(fmt.Sprint(err)) {
			t.Errorf("%q: got %v, want a match for %s", flaw, err, want)
		}
	}
}
