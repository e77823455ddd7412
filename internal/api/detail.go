package api

import (
	"time"

	"github.com/evofarm/evofarm/population"
)

// A Detail is one problem file, and all that is known of one of its parts.
type Detail struct {
	Now       time.Time     `json:"now"`
	Problem   Row           `json:"problem"`
	Minimises bool          `json:"minimises"`
	Revision  string        `json:"revision"`
	Failures  []Failure     `json:"failures,omitempty"`
	Parts     []PartSummary `json:"parts"`
	// StoreFault says why nothing can be stored, if that is so.
	StoreFault string `json:"store_fault,omitempty"`

	// Changes are the latest of the settings that concern the file, oldest first.
	Changes []NamedChange `json:"changes"`
	// Starters are the solvers that can start from an answer.
	Starters []string `json:"starters,omitempty"`

	// The rest concerns this part alone.
	Part string `json:"part"`
	// History has the bests in the order found, thinned. RunnersUp are best first.
	History    []Find         `json:"history"`
	RunnersUp  []Find         `json:"runners_up"`
	Spread     Spread         `json:"spread"`
	Strategies []StrategyGain `json:"strategies"`
	Events     []Event        `json:"events"`
	// Overall and Recent are the work that the events' counts cover.
	Overall Effort `json:"overall"`
	Recent  Effort `json:"recent"`
}

// A PartSummary has no Score until the part is solved.
type PartSummary struct {
	Name  string `json:"name"`
	Score string `json:"score,omitempty"`
}

// A Find is one kept answer.
type Find struct {
	Hash    string            `json:"hash"`
	Score   string            `json:"score"`
	Outcome string            `json:"outcome,omitempty"`
	At      time.Time         `json:"at"`
	Origin  population.Origin `json:"origin"`
}

// A StrategyGain is a strategy's work, and how far its bests have moved the score in all.
type StrategyGain struct {
	Name string `json:"name"`
	Work
	Gain string `json:"gain"`
}

// An Event is a replication event, with the weight in force and what it has done on one problem.
type Event struct {
	Name    string      `json:"name"`
	Help    string      `json:"help"`
	Weight  float64     `json:"weight"`
	Overall EventCounts `json:"overall"`
	Recent  EventCounts `json:"recent"`
}

// EventCounts are the extra copies that an event earned, and the parents that had met it.
type EventCounts struct {
	Copies     int64 `json:"copies"`
	ParentsMet int64 `json:"parents_met"`
}

// An Effort is what turns EventCounts into rates.
type Effort struct {
	CPUSeconds float64 `json:"cpu_seconds"`
	Parents    int64   `json:"parents"`
}

// A Spread describes a population. Its scores are the search's claims.
type Spread struct {
	Members  int `json:"members"`
	Unscored int `json:"unscored"`
	Niches   int `json:"niches"`
	// Bins are of one width, and go from the lowest score to the highest.
	Bins []Bin `json:"bins"`
}

// A Bin counts the members that score From to To, both included.
type Bin struct {
	From    string `json:"from"`
	To      string `json:"to"`
	Members int    `json:"members"`
}
