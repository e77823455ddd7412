// Package wire defines the messages between coordinator and workers. Any of
// them may be lost, late or doubled.
package wire

import (
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/population"
)

// Format is the encoding of every message.
var Format = codec.Format{Name: "message", Version: 1}

// Greetings is the encoding of Hello and Welcome. Its version must never rise,
// so that any two releases can tell each other that they do not fit.
var Greetings = codec.Format{Name: "greeting", Version: 1}

// A Ref names one revision of one problem.
type Ref struct {
	Game, Name, Part, Revision string
}

func (r Ref) String() string {
	if r.Part == "" {
		return r.Name
	}
	return r.Name + " part " + r.Part
}

const (
	// HelloInterval is how often a worker says Hello.
	HelloInterval = time.Second
	// SilenceLimit is how long a worker, or a job that no Hello mentions, is
	// believed in. A job is queued only for a free slot, so it is taken at once.
	SilenceLimit = 5 * HelloInterval
)

// Hello tells the coordinator that a worker is alive, and what it is doing.
type Hello struct {
	Worker  string
	Threads int
	// Megabytes is the memory that its solvers share, or 0 if that is not known.
	Megabytes int `cbor:",omitempty"`
	Skills    Skills
	// Running lists the IDs of the jobs in hand.
	Running []string
	// Solving has those of them that are for outside solvers.
	Solving []Run `cbor:",omitempty"`
	Leaving bool
}

// A Welcome answers a Hello.
type Welcome struct {
	// Opening is new each time that a coordinator opens the store, which may have gone back in time.
	Opening string
	// Farms has the IDs that count as this farm's.
	Farms []string
	// Complaint says why the worker gets no jobs, or not all kinds, if that is so.
	Complaint string
	// Sidelined tells it to take no jobs for now.
	Sidelined bool
	// Recalled lists the running jobs that are out of date, and are to end early.
	Recalled []string
}

// Skills says which jobs a worker can run.
type Skills struct {
	// Wire is the version of Format.
	Wire byte
	// Rules has the rules version of each game that it knows.
	Rules map[string]int
	// Platform is GOOS/GOARCH, or empty if it takes no pushed games.
	Platform string
	// Commands tells that it runs the commands of pushed games.
	Commands bool
}

// SkillsFor returns the skills of a worker of this release that has some games.
func SkillsFor(all []games.Info) Skills {
	skills := Skills{Wire: Format.Version, Rules: map[string]int{}}
	for _, game := range all {
		skills.Rules[game.Name] = game.Rules
	}
	return skills
}

// Plays reports whether a worker with these skills can take this release's jobs of a compiled-in game.
func (s Skills) Plays(game games.Info) bool {
	rules, known := s.Rules[game.Name]
	return known && rules == game.Rules && s.Wire == Format.Version
}

// A Job asks a worker to extend and replicate some parents.
type Job struct {
	ID string
	// Farm is the ID of the only farm that may have what the job finds.
	Farm    string
	Problem Ref
	// Package is the hash of the pushed package that the job needs, if any.
	Package string
	Tuning  configs.Tuning
	Parents []population.Parent
	// Origin has the strategy, the seed and the config revision.
	Origin population.Origin
	// The budget is either Steps or Time.
	Steps int64
	Time  time.Duration
	// Threads is how many of the worker's slots a solver's job takes. Any other takes one.
	Threads int
	// Best is the score to beat, or nil if there is none.
	Best *int64
	// Memory is what the strategy has learnt about the problem.
	Memory []byte
}

// A Result ends a job. Bests travel apart from it, as claims.
type Result struct {
	Job       string
	Worker    string
	Survivors []population.Member
	Steps     int64
	CPU       time.Duration
	// Copies counts, for each of the game's events, the extra copies it earned.
	Copies []int64
	// Lesson is what the job has to add to its strategy's memory.
	Lesson []byte
	// Failure says why the job could not be done.
	Failure string
}

// A Source answers a worker that asks for the problem of a Ref.
type Source = games.Source

// PieceBytes is the size of every piece of a file but its last.
const PieceBytes = 240 << 10

// A PackageRequest asks for the manifest and the list of files of a pushed package.
type PackageRequest struct{ Hash string }

// A Piece names a part of a pushed package's file. Files travel in pieces so
// that a hundred workers can fetch a large one at once.
type Piece struct {
	Hash   string
	Offset int64
}

// Ack answers a message that needs no other answer.
type Ack struct{}
