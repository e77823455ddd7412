package coordinator

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/population"
)

// These are the store's values, beside the ledger. Their fields' names are a
// part of the stored format: one may be added, but never renamed.

type farmRecord struct {
	ID string
	// Restored has the IDs of the other farms whose backups were restored into this one.
	Restored []string `cbor:",omitempty"`
}

type fileRecord struct {
	Game, Name string
	Removed    bool
	// Watched is the hash of the version last taken from a watched folder.
	Watched string
	// Revisions are those that are kept, the current one last.
	Revisions []revisionRecord
}

type revisionRecord struct {
	ID    string
	Parts []string
}

func (r fileRecord) current() revisionRecord { return r.Revisions[len(r.Revisions)-1] }

func (r fileRecord) has(revision string) bool {
	return slices.ContainsFunc(r.Revisions, func(kept revisionRecord) bool { return kept.ID == revision })
}

type sourceRecord struct {
	File    games.File
	Options games.Options
	Rules   int
}

// revisionID covers all that can change a score. It is a part of the stored
// format, so it escapes all but ASCII: what %q leaves alone grows with Unicode.
func (s sourceRecord) revisionID() string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%d %+q\n", s.Rules, s.Options)
	hash.Write(s.File.Data)
	return fmt.Sprintf("%x", hash.Sum(nil)[:6])
}

// under returns the source for other rules, which may have other options.
func (s sourceRecord) under(game games.Info) sourceRecord {
	options := games.Options{}
	for _, option := range game.Options {
		value, stored := s.Options[option.Name]
		if !stored {
			value = option.Default
		}
		options[option.Name] = value
	}
	return sourceRecord{File: s.File, Options: options, Rules: game.Rules}
}

// A populationRecord is all that the search has learnt about a problem beside
// its bests. It is saved every few seconds, so a crash loses a little of it.
type populationRecord struct {
	Revision string
	Members  population.Population
	// Work is by strategy.
	Work map[string]Work
	// Copies counts the extra copies earned, by event.
	Copies map[string]int64
	// Parents counts the members drawn for jobs, and ParentsMet does so by event.
	Parents    int64
	ParentsMet map[string]int64
	// Leads are replaced whole, as Members are.
	Leads []lead
	// Memories are by strategy.
	Memories map[string]memory `cbor:",omitempty"`
	// Runs are by solver.
	Runs map[string]pastRun `cbor:",omitempty"`
}

// clone returns a record whose maps are its own, and never nil.
func (r populationRecord) clone() populationRecord {
	r.Work, r.Copies, r.ParentsMet = cloneMap(r.Work), cloneMap(r.Copies), cloneMap(r.ParentsMet)
	r.Memories, r.Runs = cloneMap(r.Memories), cloneMap(r.Runs)
	return r
}

// A memory is what one strategy has learnt about one problem.
type memory struct {
	// Data is replaced, never changed.
	Data []byte
	// Heard is the strategy's work when its last nominee was taken.
	Heard Work
	// Took is how long the judge needed for that, or for where the search began.
	Took time.Duration
}

// A lead is a suggested member that is still owed some jobs. It is kept beside
// the population, which may have no room for it.
type lead struct {
	Member population.Member
	Jobs   int
}

// A pastRun is the latest good run of a solver that takes no seed.
type pastRun struct {
	Version string
	Start   uint64
	// Time is what it had, or 0 if more would have changed nothing.
	Time time.Duration
}

// A gameRecord is all that has been pushed or revoked for one game.
type gameRecord struct {
	// Packages are those that are kept, the one in force last.
	Packages []packageRecord
	// Builds are the solver builds that have been pushed, the latest last.
	Builds []buildRecord
	// Revoked are the answers that were withdrawn singly.
	Revoked []answerID
}

type packageRecord struct {
	Package *plugin.Package
	Pushed  time.Time
	// Info is the game's, if the package has rules. It serves while they cannot be run.
	Info games.Info
}

type buildRecord struct {
	Solver, Build string
	Pushed        time.Time
	Revoked       bool
}

// An answerID holds for every revision of its problem.
type answerID struct{ Name, Part, Hash string }
