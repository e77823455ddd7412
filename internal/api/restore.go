package api

import "encoding/json"

// Restored is the result of restoring one problem.
type Restored struct {
	Name   string `json:"name"`
	Game   string `json:"game"`
	Change Change `json:"change"`
	// Before and Score are the judge's scores of the farm's best, or nil if it has none.
	Before *json.Number `json:"before"`
	Score  *json.Number `json:"score"`
	// Revisions and Answers count those that the farm gained.
	Revisions int      `json:"revisions"`
	Answers   int      `json:"answers"`
	Warnings  []string `json:"warnings,omitempty"`
	// Error says why it Failed.
	Error string `json:"error,omitempty"`
}

// RestoredGame is the result of restoring a game's package and revocations.
type RestoredGame struct {
	Name     string   `json:"name"`
	Change   Change   `json:"change"`
	Warnings []string `json:"warnings,omitempty"`
}

// RestoredSettings is the result of restoring the values from config set.
type RestoredSettings struct {
	// Added counts those for which the farm had none.
	Added    int      `json:"added"`
	Warnings []string `json:"warnings,omitempty"`
}
