package api

import "github.com/evofarm/evofarm/internal/search/tuner"

// Tuning is all whose parameters the farm tunes.
type Tuning struct {
	Solvers []Tuned `json:"solvers"`
	// Bots are the first few problems that the strategy tune suits. MoreBots means that there are others.
	Bots     []Tuned `json:"bots"`
	MoreBots bool    `json:"more_bots,omitempty"`
}

// Tuned is the tuning of one solver, or of the bot of one problem.
type Tuned struct {
	Game       string       `json:"game"`
	Name       string       `json:"name"`
	Part       string       `json:"part,omitempty"`
	Trials     int          `json:"trials"`
	Parameters []tuner.Plot `json:"parameters"`
	// Losses is as tuner.Study.Losses, and Problems as in SolverParameters. A bot has neither.
	Losses   []float64                    `json:"losses,omitempty"`
	Problems map[string]map[string]string `json:"problems,omitempty"`
}
