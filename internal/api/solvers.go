package api

import (
	"encoding/json"

	"github.com/evofarm/evofarm/internal/search/tuner"
)

// SolverParameters is what the farm knows of one solver's parameters.
type SolverParameters struct {
	Game       string          `json:"game"`
	Solver     string          `json:"solver"`
	Build      string          `json:"build"`
	Trials     int             `json:"trials"`
	Parameters []tuner.Finding `json:"parameters"`
	// Problems has, by problem, the values that differ from the best for all.
	Problems map[string]map[string]string `json:"problems,omitempty"`
}

// A BuildTable sets the builds of one game's solvers beside each other.
type BuildTable struct {
	Game string `json:"game"`
	// Builds are those that have run, with the latest pushed first.
	Builds   []BuildStanding `json:"builds"`
	Problems []BuildScores   `json:"problems"`
}

// A BuildStanding sums up one build's best scores.
type BuildStanding struct {
	Solver  string `json:"solver"`
	Build   string `json:"build"`
	Current bool   `json:"current"`
	// Inherits means that it has started from answers, which other builds may have found.
	Inherits bool `json:"inherits"`
	Runs     int  `json:"runs"`
	// Problems counts those on which it has run. Relative is its mean score there, as a share of the best build's.
	Problems int     `json:"problems"`
	Relative float64 `json:"relative"`
	// Wins counts the problems on which no build is better, and Unique those on which all others are worse.
	Wins   int `json:"wins"`
	Unique int `json:"unique"`
}

// BuildScores are those on one problem, in the order of the table's builds. An entry is nil if the build has not run.
type BuildScores struct {
	Name   string        `json:"name"`
	Part   string        `json:"part,omitempty"`
	Scores []*BuildScore `json:"scores"`
}

// A BuildScore is a build's best on one problem. It has no Score if the build gave no valid answer.
type BuildScore struct {
	Score *json.Number `json:"score"`
	// Text is Score for a browser, whose numbers have too few digits.
	Text     string  `json:"text,omitempty"`
	Relative float64 `json:"relative"`
	Wins     bool    `json:"wins"`
}
