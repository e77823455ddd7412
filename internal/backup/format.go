// Package backup writes and reads a whole farm as a zip of plain files.
//
// The JSON names here are a stored format, which docs/formats.md describes
// and every later release must read.
//
// A new field needs no new version. The types repeat those of the store on
// purpose, so that a change there leaves the archive as it is.
package backup

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

const (
	formatName    = "evofarm backup"
	formatVersion = 1
)

// The names that a reader must know. Every other path is given in a JSON file.
const (
	manifestFile   = "manifest.json"
	checksumsFile  = "SHA256SUMS"
	problemFile    = "problem.json"
	ledgerFile     = "ledger.json"
	populationFile = "population.json"
	answersFolder  = "answers"
)

// A Farm is what an archive tells of the farm as a whole.
type Farm struct {
	ID string `json:"farm"`
	// Restored has the IDs of the other farms whose backups had been restored into it.
	Restored []string `json:"restored,omitempty"`
	// Settings are those that were given to the running farm, oldest first.
	Settings []Setting `json:"settings"`
}

// A Manifest describes an archive.
type Manifest struct {
	Format  string    `json:"format"`
	Version int       `json:"version"`
	Created time.Time `json:"created"`
	Farm
	// Warnings tell what the archive lacks, although the farm should have had it.
	Warnings []string `json:"warnings,omitempty"`
	// Games are those for which anything has been pushed or revoked.
	Games    []GameListing `json:"games,omitempty"`
	Problems []Listing     `json:"problems"`
}

// A Setting is a config key's value, for the problems whose names match a glob or else for all.
type Setting struct {
	Match string `json:"match,omitempty"`
	Key   string `json:"key"`
	Value string `json:"value"`
	// By and At tell who gave it, and when.
	By string    `json:"by,omitempty"`
	At time.Time `json:"at,omitzero"`
	// Replaces is the config's value whose place it took.
	Replaces string `json:"replaces,omitempty"`
}

// A Listing is a problem's line in the manifest.
type Listing struct {
	Game   string `json:"game"`
	Name   string `json:"name"`
	Folder string `json:"folder"`
	// Best is the path of the submission. It and its score are there for people.
	Best  string       `json:"best,omitempty"`
	Score *json.Number `json:"score"`
	// PopulationsLeftOut counts the populations for which there was no room.
	PopulationsLeftOut int `json:"populations_left_out,omitempty"`
}

// A Problem is all that a farm keeps under one name. That may not fit in memory,
// so its files, answers and populations are behind functions that read them.
type Problem struct {
	Game    string `json:"game"`
	Name    string `json:"name"`
	Removed bool   `json:"removed"`
	// Watched is the SHA-256 of the version last taken from a watched folder.
	Watched string `json:"watched,omitempty"`
	// Revisions has the current one last.
	Revisions []Revision `json:"revisions"`
	// Sent is nil if the farm has never sent the problem to a contest.
	Sent *Sent `json:"submissions,omitempty"`
	// Best is written, if there is one, but never read back.
	Best *Submission `json:"-"`
}

// Current is the revision that the farm was searching.
func (p Problem) Current() Revision { return p.Revisions[len(p.Revisions)-1] }

// A Submission is a problem's best answer, ready to hand in.
type Submission struct {
	// Ending follows the problem's name in the file's name.
	Ending string
	Data   []byte
	Score  *json.Number
}

// A Revision is one version of a problem file, with its answers.
type Revision struct {
	ID       string            `json:"id"`
	Rules    int               `json:"rules"`
	Options  map[string][]Text `json:"options"`
	FileName string            `json:"file_name"`
	// Direction is nil if the farm no longer had these rules.
	Direction *games.Direction       `json:"direction,omitempty"`
	Data      func() ([]byte, error) `json:"-"`
	// Path is where Data is, from the problem's folder. The writer chooses it.
	Path  string `json:"path"`
	Parts []Part `json:"parts"`
}

// A Part is one problem of a revision. In most games there is one, with no name.
type Part struct {
	Name Text `json:"name"`
	// Folder is where the rest is, from the problem's folder. The writer chooses it.
	Folder string                  `json:"folder"`
	Read   func() (Answers, error) `json:"-"`
	// Population is nil if the part has none. To a Writer it may also return nil.
	Population func() (*Population, error) `json:"-"`
}

// Answers are a part's kept answers.
type Answers struct {
	Ledger Ledger
	// Answer reads one of the ledger's entries.
	Answer func(hash string) ([]byte, error)
}

// A Ledger lists a part's kept answers.
type Ledger struct {
	// History has the bests in the order found. The last is the best.
	History   []Entry `json:"history"`
	RunnersUp []Entry `json:"runners_up"`
	Rejects   []Entry `json:"rejects"`
}

// Entries lists all that is kept, with the best first. Some may repeat.
func (l Ledger) Entries() []Entry {
	history := slices.Clone(l.History)
	slices.Reverse(history)
	return slices.Concat(history, l.RunnersUp, l.Rejects)
}

// An Entry is what the archive says of one answer.
type Entry struct {
	Hash string `json:"sha256"`
	// Score has no decimal point, and is nil if there is a Fault.
	Score   *int64            `json:"score"`
	Outcome Text              `json:"outcome,omitempty"`
	Fault   Text              `json:"fault,omitempty"`
	Origin  population.Origin `json:"origin"`
	Judged  time.Time         `json:"judged"`
	// Lesser marks an answer that was not a best when it was revoked, or when the judge failed on it.
	Lesser bool `json:"lesser,omitempty"`
}

// A Population is what the search has learnt about a part of the current revision.
type Population struct {
	// Work is by strategy. Copies and ParentsMet are by event.
	Work       map[string]Work  `json:"work"`
	Copies     map[string]int64 `json:"copies"`
	Parents    int64            `json:"parents"`
	ParentsMet map[string]int64 `json:"parents_met"`
	Members    []Member         `json:"members"`
}

// Work is what one strategy has used and found.
type Work struct {
	Steps      int64   `json:"steps"`
	CPUSeconds float64 `json:"cpu_seconds"`
	Bests      int64   `json:"bests"`
}

// A Member is a population.Member.
type Member struct {
	Trace    []byte            `json:"trace,omitempty"`
	Answer   []byte            `json:"answer,omitempty"`
	Snapshot []byte            `json:"snapshot,omitempty"`
	Hash     uint64            `json:"hash,string"`
	Score    *int64            `json:"score"`
	Done     bool              `json:"done"`
	Guide    Float             `json:"guide"`
	Niche    uint64            `json:"niche,string"`
	Met      []uint32          `json:"met,omitempty"`
	Origin   population.Origin `json:"origin"`
}
