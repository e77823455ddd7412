// Package cephalopods is the dice game of the CodinGame Spring Challenge 2025.
//
// The contest asked for an exact sum over all games, which count.go computes. The farm
// solves a variant that this project defines: find the game whose final board has the
// largest hash. The variant deliberately gives the search no hints.
//
// The rules are implemented three times: simply by the judge (judge.go), on packed
// boards (board.go), and in vector registers (kernel_amd64.s).
package cephalopods

import (
	"bytes"
	"context"
	"path"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// New returns the game.
func New() games.Game { return game{} }

type game struct{}

const eventCapture games.Events = 1

func (game) Info() games.Info {
	return games.Info{
		Name:         "cephalopods",
		Rules:        1,
		Direction:    games.Maximise,
		AnswerEnding: ".moves",
		Events:       []games.Weight{{Name: "capture", Help: "a move took some dice"}},
	}
}

// Recognise accepts a .ceph file, or four short lines of numbers with a single number
// on the first line.
func (game) Recognise(file games.File) bool {
	if strings.EqualFold(path.Ext(file.Name), ".ceph") {
		return true
	}
	if len(file.Data) > maxCaseBytes {
		return false
	}
	text := games.PlainText(file.Data)
	lines := nonBlankLines(text)
	numbers := len(bytes.Fields(text))
	return len(lines) == caseLines && len(strings.Fields(lines[0].text)) == 1 && numbers >= places && numbers <= places+2 &&
		len(bytes.Trim(text, "0123456789 \t\n")) == 0
}

func (game) Load(_ context.Context, source games.Source) (games.Problem, error) {
	return parsePuzzle(source.File.Data)
}
