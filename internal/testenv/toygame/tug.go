package toygame

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/league"
)

// Tug is a tug of war. On each turn both sides pull with a force from 0 to 9;
// an outside bot is sent the rope's place, and answers with a digit. The left
// side wins unless the rope ends up to the right.
type Tug struct {
	// Sided gives the seats roles.
	Sided bool
}

// Info is games.Game's.
func (Tug) Info() games.Info { return league.Info("tug", 1) }

// Recognise is games.Game's.
func (t Tug) Recognise(file games.File) bool { return league.Recognise(t, file) }

// Load is games.Game's.
func (t Tug) Load(_ context.Context, source games.Source) (games.Problem, error) {
	return league.Load(t, source.File)
}

// Sport is games.Competitive's.
func (t Tug) Sport() games.Sport {
	sport := games.Sport{
		FewestSeats: 2, MostSeats: 2,
		Bots: []games.Bot{
			{Name: "steady", Help: "pulls with one force, unless it slips", Parameters: []games.Parameter{
				{Name: "force", Default: 4, Max: 9, Whole: true, Help: "how hard it pulls"},
				{Name: "slips", Default: 0.5, Max: 1, Help: "the chance that it does not"},
			}},
			{Name: "idle", Help: "never pulls"},
		},
		Conditions: []games.Condition{
			{Name: "turns", Default: 5, Min: 1, Max: 9999, Help: "the length of a match"},
			{Name: "patience", Default: 60_000, Min: 1, Max: 60_000, Help: "the milliseconds that an outside bot has for a turn"},
		},
	}
	if t.Sided {
		sport.Roles = []string{"left", "right"}
	}
	return sport
}

// Play is games.Competitive's.
func (Tug) Play(ctx context.Context, match games.Match) (games.Result, error) {
	random := rand.New(rand.NewPCG(match.Seed, 0))
	tape := tugRecording{Rope: []int{0}}
	result := games.Result{Standings: make([]games.Standing, 2)}
	rope := 0
	for over := false; !over && result.Turns < match.Conditions[0]; result.Turns++ {
		var pulls [2]int
		for seat, player := range match.Players {
			var err error
			if pulls[seat], err = pull(ctx, player, rope, time.Duration(match.Conditions[1])*time.Millisecond, random); err != nil {
				result.Standings[seat].Forfeit = err.Error()
				over = true
			}
		}
		rope += pulls[1] - pulls[0]
		tape.Pulls = append(tape.Pulls, pulls)
		tape.Rope = append(tape.Rope, rope)
	}
	winner := 0
	if result.Standings[0].Forfeit != "" || rope > 0 && result.Standings[1].Forfeit == "" {
		winner = 1
	}
	result.Standings[winner].Rank, result.Standings[winner].Merit, result.Standings[1-winner].Rank = 1, 1, 2
	if match.Record == nil {
		return result, nil
	}
	return result, json.NewEncoder(match.Record).Encode(tape)
}

func pull(ctx context.Context, player games.Player, rope int, patience time.Duration, random *rand.Rand) (force int, err error) {
	if player.Link == nil {
		if player.Bot == "steady" && random.Float64() >= player.Values[1] {
			force = int(player.Values[0])
		}
		return force, nil
	}
	player.Link.Send(fmt.Appendln(nil, rope))
	line, err := player.Link.Receive(ctx, patience)
	if err != nil {
		return 0, err
	}
	if len(line) != 1 || line[0] < '0' || line[0] > '9' {
		return 0, fmt.Errorf("%.20q is not a digit", line)
	}
	return int(line[0] - '0'), nil
}

// RecogniseRecording is games.Recorded's.
func (Tug) RecogniseRecording(file games.File) bool {
	return bytes.Contains(file.Data, []byte(`"Pulls"`))
}

// ReadRecording is games.Recorded's.
func (Tug) ReadRecording(_ context.Context, file games.File) (games.Recording, error) {
	var tape tugRecording
	return &tape, json.Unmarshal(file.Data, &tape)
}

type tugRecording struct {
	Pulls [][2]int
	Rope  []int
}

func (*tugRecording) Legend() games.Legend { return games.Legend{Width: 101, Height: 101} }
func (t *tugRecording) Frames() int        { return len(t.Rope) }
func (t *tugRecording) Outcome() string {
	return fmt.Sprint("the rope ends at ", t.Rope[len(t.Rope)-1])
}

func (t *tugRecording) Draw(index int, frame *games.Frame) {
	middle := games.Point{X: 50, Y: 50}
	*frame = games.Frame{
		Shapes: []games.Shape{
			{Figure: games.Box, At: middle, Size: 101, Ink: 0x888888},
			{Figure: games.Disc, At: games.Point{X: 50 + float64(t.Rope[index]), Y: 50}, Size: 2, Ink: 0xff8800},
		},
		Focus: middle,
		Facts: []games.Fact{{Label: "rope", Value: strconv.Itoa(t.Rope[index])}},
		Panel: [][]string{{"turn", "left <b>", "right"}},
	}
	for turn, pulls := range t.Pulls[:index] {
		frame.Panel = append(frame.Panel, []string{strconv.Itoa(turn + 1), strconv.Itoa(pulls[0]), strconv.Itoa(pulls[1])})
	}
}

func (t *tugRecording) Check(context.Context) ([]string, error) {
	for turn, pulls := range t.Pulls {
		if want := t.Rope[turn] + pulls[1] - pulls[0]; t.Rope[turn+1] != want {
			return nil, fmt.Errorf("turn %d: the rope is at %d, but should be at %d", turn+1, t.Rope[turn+1], want)
		}
	}
	return nil, nil
}
