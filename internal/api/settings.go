package api

import (
	"encoding/json"
	"time"

	"github.com/evofarm/evofarm/configs"
)

// ConfigStatus tells which settings are in force.
type ConfigStatus struct {
	Revision string `json:"revision"`
	// File is the config file or preset, if there is one.
	File string `json:"file,omitempty"`
	// Known is the file of known scores, if there is one.
	Known string `json:"known,omitempty"`
	// Refused says why the file's latest version is not in force, if it is not.
	Refused string `json:"refused,omitempty"`
	// NeedRestart has the keys that the file has changed, but that are read only at the start.
	NeedRestart []string `json:"need_restart,omitempty"`
	// Awaited has the games that it gives keys for, but that are not pushed yet.
	Awaited []string `json:"awaited,omitempty"`
	// Ignored has a line for each value that a pushed game refuses.
	Ignored []string `json:"ignored,omitempty"`
	// Amendments are the values that were given to the running farm, oldest first.
	Amendments []configs.Amendment `json:"amendments,omitempty"`
}

// Settings are all of the values in force, with secrets masked.
type Settings struct {
	// Commented and JSON are as Config.WriteCommented and Config.WriteJSON write them.
	Commented string          `json:"commented"`
	JSON      json.RawMessage `json:"json"`
	Status    ConfigStatus    `json:"status"`
}

// A SettingsChange gives and withdraws amendments.
type SettingsChange struct {
	// Match is a glob on problems' names, or empty for the general values.
	Match string     `json:"match,omitempty"`
	Set   []KeyValue `json:"set,omitempty"`
	Unset []string   `json:"unset,omitempty"`
	// By says who asks, for the listings.
	By string `json:"by,omitempty"`
}

// Amended is the result of a SettingsChange.
type Amended struct {
	ConfigStatus
	// Warnings tell of values that will do less than they seem to.
	Warnings []string `json:"warnings,omitempty"`
}

// A KeyValue is a setting as a flag would give it.
type KeyValue struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// A Steer changes one problem's share of the time. Its values are as a flag
// would give them, and an empty one is left alone.
type Steer struct{ Paused, Priority, By string }

// Steered is the problem after a Steer.
type Steered struct {
	Problem  Row      `json:"problem"`
	Warnings []string `json:"warnings,omitempty"`
}

// A NamedChange is a change of settings, in words.
type NamedChange struct {
	At time.Time `json:"at"`
	// What is such as "games.lifter.replicate.lambda 1 → 3".
	What string `json:"what"`
	// By is a config file, "restart", or the By of a SettingsChange.
	By string `json:"by"`
}

// Weights has the replication weights of the games in use, and the latest changes of settings, oldest first.
type Weights struct {
	Games   []GameWeights `json:"games"`
	Changes []NamedChange `json:"changes"`
}

// GameWeights has no Weights if the game has no events.
type GameWeights struct {
	Game    string              `json:"game"`
	Weights []ReplicationWeight `json:"weights,omitempty"`
}

// A ReplicationWeight is the general weight of one event.
type ReplicationWeight struct {
	Event string `json:"event"`
	Key   string `json:"key"`
	Help  string `json:"help"`
	// Default is the game's, Configured is that of the coordinator's own config, and Value is in force.
	Default    float64 `json:"default"`
	Configured float64 `json:"configured"`
	Value      float64 `json:"value"`
	// Amended means that Value is from config set or the dashboard, and By says who gave it.
	Amended bool   `json:"amended,omitempty"`
	By      string `json:"by,omitempty"`
	// Overrides counts those that give some problems another weight.
	Overrides int `json:"overrides,omitempty"`
}

// A WeightChange sets one replication weight to Value, which is as a flag would give it, or else resets it to the config's.
type WeightChange struct {
	Key, Value, By string
	Reset          bool
}
