package games_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/gametest"
)

// hops is a game on a row of digits. Each move hops 2 or 3 places to the right,
// and scores the digit on which it lands. An answer is the hops, such as "232".
type hops struct{}

func (hops) Info() games.Info {
	return games.Info{Name: "hops", Rules: 1, Direction: games.Maximise, AnswerEnding: ".hops"}
}

func (hops) Recognise(file games.File) bool { return strings.HasSuffix(file.Name, ".row") }

func (hops) Load(_ context.Context, source games.Source) (games.Problem, error) {
	digits := bytes.TrimSpace(games.PlainText(source.File.Data))
	if len(digits) == 0 || len(digits) > 255 || len(bytes.Trim(digits, "0123456789")) > 0 {
		return nil, errors.New("line 1: a row is from 1 to 255 digits")
	}
	return row(digits), nil
}

// A row is a Problem. Its judge is all that the farm needs to keep bests.
type row []byte

func (r row) Judge(_ context.Context, answer []byte) (verdict games.Verdict, err error) {
	at := 0
	for i, hop := range bytes.TrimSpace(games.PlainText(answer)) {
		at += int(hop - '0')
		if hop != '2' && hop != '3' || at >= len(r) {
			return games.Verdict{}, games.Invalid("hop %d must be 2 or 3, and stay on the row", i+1)
		}
		verdict.Score += int64(r[at] - '0')
	}
	return verdict, nil
}

// NewSimulator makes the row Playable, so that the farm can search it.
func (r row) NewSimulator(games.Weights) games.Simulator { return r }

func (r row) Start() games.State { return &position{row: r} }

func (r row) Restore(snapshot []byte) (games.State, error) {
	if len(snapshot) != 3 || int(snapshot[0]) >= len(r) {
		return nil, errors.New("damaged snapshot")
	}
	return &position{row: r, at: int(snapshot[0]), score: int64(snapshot[1])<<8 | int64(snapshot[2])}, nil
}

func (row) Answer(trace []games.Move) (answer []byte) {
	for _, hop := range trace {
		answer = append(answer, '0'+byte(hop))
	}
	return answer
}

func (r row) Trace(answer []byte) (trace []games.Move, err error) {
	if _, err := r.Judge(context.Background(), answer); err != nil {
		return nil, err
	}
	for _, hop := range bytes.TrimSpace(games.PlainText(answer)) {
		trace = append(trace, games.Move(hop-'0'))
	}
	return trace, nil
}

// A position is a State.
type position struct {
	row   row
	at    int
	score int64
}

func (p *position) Choices(buffer []games.Choice) []games.Choice {
	for hop := 2; hop <= 3 && p.at+hop < len(p.row); hop++ {
		buffer = append(buffer, games.Choice{Move: games.Move(hop), Weight: 1})
	}
	return buffer
}

func (p *position) Apply(hop games.Move) games.Events {
	p.at += int(hop)
	p.score += int64(p.row[p.at] - '0')
	return 0
}

func (p *position) Done() bool                 { return p.at+2 >= len(p.row) }
func (p *position) Score() (int64, bool)       { return p.score, true }
func (p *position) Hash() uint64               { return uint64(p.at) }
func (p *position) CopyFrom(other games.State) { *p = *other.(*position) }

func (p *position) AppendSnapshot(buffer []byte) []byte {
	return append(buffer, byte(p.at), byte(p.score>>8), byte(p.score))
}

// This is a whole game. With evofarm.Main(hops{}) as its main function, it has every command.
func Example() {
	ctx := context.Background()
	file := games.File{Name: "pi.row", Data: []byte("3141592653\n")}
	if err := gametest.Check(ctx, hops{}, file); err != nil {
		log.Fatal(err)
	}
	problem, err := hops{}.Load(ctx, games.Source{File: file})
	if err != nil {
		log.Fatal(err)
	}
	verdict, err := problem.Judge(ctx, []byte("232"))
	fmt.Println(verdict.Score, err)
	_, err = problem.Judge(ctx, []byte("24"))
	fmt.Println(err)
	// Output:
	// 19 <nil>
	// invalid answer: hop 2 must be 2 or 3, and stay on the row
}
