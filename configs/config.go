// Package configs defines the farm's settings and their defaults, and loads
// them from flags, the environment and a file. It is not part of the released Go API.
//
// keys.go and submit.go declare every key, and keyindex.go finds them by name. A file becomes
// a yaml.Node (file.go, yaml.go, toml.go), and then checked assignments
// (document.go, checker.go, values.go), of which load.go picks those in force.
// tuning.go gives one problem's settings, and write.go lists them all.
// reload.go, amend.go, pushed.go and weights.go each derive a changed Config,
// and differences.go names what has changed.
package configs

import (
	"time"

	"github.com/evofarm/evofarm/games"
)

// Config is every setting of a run. It does not change once it is loaded,
// but for the Token, which a command settles before any use.
type Config struct {
	Data       string
	Out        string
	Farm       string
	Listen     string
	Redis      string
	NATS       string
	NATSListen string
	Token      string
	// TokenFile holds the token if Token is empty.
	TokenFile string
	// TLSCertificate and TLSKey are the files of the certificate that browsers get. Empty means the farm's own.
	TLSCertificate string
	TLSKey         string
	// NATSConfig is where a coordinator writes the config file for an outside NATS server.
	NATSConfig string
	// Hosts are the names, beside its addresses, by which the API may be reached.
	Hosts []string
	// Advertise has the public URLs of the API and of NATS, with commas between.
	Advertise string
	// HealthListen is where a worker serves its health, if anywhere.
	HealthListen string
	// Mirror is where a coordinator keeps the bests as plain files. Empty means inside Data.
	Mirror string
	// AllowCommands lets the commands of pushed games and solvers run.
	AllowCommands bool
	// Compose means that docker-compose.yml has started this process.
	Compose bool
	Log     Log
	// Known is the path of the known-scores file, if there is one.
	Known string
	// KnownColumn chooses the column of scores in that file.
	KnownColumn string

	Time time.Duration
	// Steps replaces Time as the budget, unless it is 0.
	Steps int64
	// Threads is 0 for all cores.
	Threads int
	// Seed is as the user gave it. If it and Steps are both 0, the run is to
	// draw a fresh one.
	Seed uint64

	Keep Keep
	// JudgeTime bounds the judging of one answer.
	JudgeTime time.Duration

	Submit Submit

	// Warnings name the EVOFARM_* variables that were ignored.
	Warnings []string

	// Awaited are the games outside an open schema whose keys the file or a flag gives, and
	// such solvers, each as GAME.solvers.NAME.
	Awaited []string

	// NeedRestart has the keys that Reload found changed, but that are read only at the start.
	NeedRestart []string

	// What it was made from, so that it can be made again with changes.
	keyIndex *keyIndex
	file     file
	sources  Sources
	forced   []assignment

	// inForce has the winning assignment of every key, in the order of keyIndex.keys.
	inForce   []assignment
	overrides []override
	// tunings are by game, before overrides. The entry for "" has no weights.
	tunings  map[string]Tuning
	revision string
}

// Log shapes the log of a coordinator or worker.
type Log struct {
	Format string
	Level  string
}

// Keep bounds what is stored for each problem beside its best answer.
type Keep struct {
	History   int
	RunnersUp int
	Builds    int
	Rejects   int
	Revisions int
	Megabytes int
}

// Tuning is the settings of the search on one problem.
type Tuning struct {
	Strategy string
	Priority float64
	// ProblemWeight multiplies the problem's points.
	ProblemWeight float64
	Paused        bool
	// Target is empty, TargetKnown or a decimal number.
	Target string

	Job        Job
	Population Population
	Walk       Walk
	Evolve     Evolve

	// Replicate has a weight for each of the game's events, in their order.
	Replicate []float64
	Weights   games.Weights
	Options   games.Options
	// Solvers is by name. Its maps are shared, and never changed.
	Solvers map[string]SolverTuning
}

// TargetKnown is the target that stands for a problem's known score.
const TargetKnown = "known"

// Job sizes the jobs.
type Job struct {
	Time time.Duration
	// MaxTime is never below Time.
	MaxTime time.Duration
	Steps   int64
	// Megabytes bounds the states that one job holds.
	Megabytes int
}

// Population bounds one problem's population.
type Population struct {
	Size      int
	Megabytes int
	Shared    bool
	Exchange  bool
}

// Walk is the settings of the walk strategy.
type Walk struct {
	BagSize int
}

// Evolve is the settings of the evolve strategy.
type Evolve struct {
	BagSize     int
	ChainLength int
	LinkLength  int
}
