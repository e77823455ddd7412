package wire

import (
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/plugin"
)

// HeartbeatFormat is the encoding of Heartbeat and HeartbeatReply. Its version must
// never rise, so that two releases can tell each other that they do not fit.
var HeartbeatFormat = codec.Format{Name: "heartbeat", Version: 1}

const (
	// HeartbeatInterval is how often a worker sends a Heartbeat.
	HeartbeatInterval = time.Second
	// SilenceLimit is how long the coordinator keeps a worker that sends none, or a
	// job that none mentions. A job is sent only for a free slot, so it is taken at once.
	SilenceLimit = 5 * HeartbeatInterval
)

// A Heartbeat tells the coordinator that a worker is alive, and what it is doing.
type Heartbeat struct {
	Worker  string
	Threads int
	// Megabytes is the memory that its solvers share, or 0 if that is not known.
	Megabytes    int `cbor:",omitempty"`
	Capabilities Capabilities
	// Running has the jobs in hand. One that is still being fetched has only its ID.
	Running []JobHeader
	// Stderr has, by job, the end of a running solver's standard error, if that has changed.
	Stderr  map[string]string `cbor:",omitempty"`
	Leaving bool              `cbor:",omitempty"`
}

// A HeartbeatReply answers a Heartbeat.
type HeartbeatReply struct {
	// Opening is new each time that a coordinator opens the store, which may have gone back in time.
	Opening string
	// Farms has the IDs that count as this farm's.
	Farms []string
	// Complaint says why the worker gets no jobs, or not all kinds, if that is so.
	Complaint string `cbor:",omitempty"`
	// Sidelined tells the worker to take no jobs for now.
	Sidelined bool `cbor:",omitempty"`
	// Stop has the IDs of the running jobs that are out of date. They are to send their last report.
	Stop []string `cbor:",omitempty"`
}

// Capabilities say which jobs a worker can run.
type Capabilities struct {
	// Wire is the version of Format.
	Wire byte
	// Rules has the rules version of each compiled-in game.
	Rules map[string]int
	// Platform is GOOS/GOARCH.
	Platform string
	// Commands tells that it runs the commands of pushed games.
	Commands bool
}

// CapabilitiesFor returns those of a worker of this release that has some games, and runs no commands.
func CapabilitiesFor(all []games.Info) Capabilities {
	capabilities := Capabilities{Wire: Format.Version, Rules: map[string]int{}, Platform: plugin.Platform}
	for _, game := range all {
		capabilities.Rules[game.Name] = game.Rules
	}
	return capabilities
}
