// Package toygame has small games for the farm's own tests. Unlike most contest
// games they minimise, and give no score to an unfinished trace.
package toygame

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// Tour is a travelling salesman, who leaves city 0, visits each other city once
// and comes home, by the shortest way along a grid of streets.
//
// A file is the line "cities" and then "X Y" for each. An answer lists the
// cities in the order reached, as in "2 1 3 0".
//
// The zero Tour is a sound game. Its fields let a test make it misbehave.
type Tour struct {
	// Rules is the rules version, which also multiplies every distance. Zero means 1.
	Rules int
	// Overclaim is how much shorter than it is the simulator believes a tour to be.
	Overclaim int64
	// BeforeMove and BeforeJudge are told the file's name, and may block or
	// panic. An error from BeforeJudge is the judge's.
	BeforeMove  func(file string)
	BeforeJudge func(ctx context.Context, file string, answer []byte) error
}

const tourHeading = "cities\n"

// Cities returns a Tour file of randomly placed cities, named NAME.cities.
func Cities(name string, count int, seed uint64) games.File {
	return games.File{Name: name + ".cities", Data: []byte(tourHeading + scatter(count, seed))}
}

func scatter(count int, seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var lines strings.Builder
	for range count {
		fmt.Fprintln(&lines, random.IntN(100), random.IntN(100))
	}
	return lines.String()
}

// Info names the game "tour".
func (t Tour) Info() games.Info {
	return games.Info{
		Name:         "tour",
		Rules:        cmp.Or(t.Rules, 1),
		Direction:    games.Minimise,
		AnswerEnding: ".tour",
		Events:       []games.Weight{{Name: "nearest", Default: 1, Help: "the salesman went to the nearest city"}},
	}
}

// Recognise goes by the first line.
func (Tour) Recognise(file games.File) bool {
	return strings.HasPrefix(text(file.Data), tourHeading)
}

// Load reads the cities.
func (t Tour) Load(_ context.Context, source games.Source) (games.Problem, error) {
	return t.load(source, strings.TrimPrefix(text(source.File.Data), tourHeading))
}

func text(data []byte) string { return string(games.PlainText(data)) }
