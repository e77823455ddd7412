package api

import (
	"encoding/json"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// A Submission is the best answer to one problem file, ready to hand in.
type Submission struct {
	// FileName is the name under which to save Data. It has no directory.
	FileName string `json:"file_name"`
	Data     []byte `json:"data"`
	// Problem describes the problem at the moment that Data was read.
	Problem ProblemStatus `json:"problem"`
	// PartScores has the score of each solved part, in a file that has several.
	PartScores map[string]json.Number `json:"part_scores,omitempty"`
	// Builds are the solver builds that found the answers in Data.
	Builds []string `json:"builds,omitempty"`
}

// A Judgement is the judge's word on a submission from outside.
type Judgement struct {
	// Score is nil if the submission lacks parts that a score needs.
	Score   *json.Number `json:"score"`
	Outcome string       `json:"outcome,omitempty"`
	// Better reports whether any answer in it beat the farm's best at the time.
	// After an import, that answer is stored.
	Better   bool     `json:"better"`
	Warnings []string `json:"warnings,omitempty"`
}

// A KeptAnswer is one stored answer with its problem. Nothing in it changes, so
// it may be used for as long as one likes, without holding up the farm.
type KeptAnswer struct {
	Game           games.Info
	Name, Revision string
	Part           problemfile.Part
	Hash           string
	Data           []byte
	// Fault says why the answer is invalid. If it is empty, Score is the judge's.
	Fault string
	Score int64

	// File is the problem's.
	File *problemfile.Loaded
}

// A Suggestion is a position from which the farm should search.
type Suggestion struct {
	Name string
	// Part is empty unless the file has several.
	Part string
	// Revision, unless it is empty, must be the problem's current one.
	Revision string
	// Answer leads to the position. It is for the one part, and may be unfinished.
	Answer []byte
}

// Suggested is what became of a suggestion.
type Suggested struct {
	// Score is the judge's for the part, or nil if the answer is unfinished.
	Score   *json.Number `json:"score"`
	Outcome string       `json:"outcome,omitempty"`
	// Better reports whether it became the best.
	Better bool `json:"better"`
	// Jobs is how many will have it as their only parent.
	Jobs int `json:"jobs"`
	// Rest says why those jobs have to wait, if they do.
	Rest Rest `json:"rest,omitempty"`
}

// A Revocation names one answer, or one solver build.
type Revocation struct {
	// Name is a problem's. Answer is the start of a hash, or empty for the best of Part.
	Name   string `json:"name,omitempty"`
	Part   string `json:"part,omitempty"`
	Answer string `json:"answer,omitempty"`
	// Build is the start of a build's ID, or a solver's name for its latest
	// build. GAME/ may come first.
	Build string `json:"build,omitempty"`
	// Undo lifts the revocation. With no Answer, it lifts all of the problem's.
	Undo bool `json:"undo,omitempty"`
}

// Revoked is the result of a Revocation.
type Revoked struct {
	Game string `json:"game"`
	// Either Answers has hashes, or Solver and Build are set.
	Answers []string `json:"answers,omitempty"`
	Solver  string   `json:"solver,omitempty"`
	Build   string   `json:"build,omitempty"`
	// Problems are those whose kept answers it changed.
	Problems []Rescored `json:"problems"`
}

// Submission is an answer file that holds this answer alone.
func (a KeptAnswer) Submission() ([]byte, error) {
	return a.File.Join(map[string][]byte{a.Part.Name: a.Data})
}

// These stand in place of a strategy, in the origin of an answer from outside the farm.
const (
	ImportStrategy = "import"
	PlayStrategy   = "play"
)
