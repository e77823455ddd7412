package records

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/search/tuner"
	"github.com/evofarm/evofarm/internal/store"
)

// Solvers is the part of a Population that concerns outside solvers.
type Solvers struct {
	// Runs and Planners are by solver, and Builds by build.
	Runs     map[string]PastRun               `cbor:"Runs,omitempty"`
	Planners map[string]*search.SolverPlanner `cbor:"Planners,omitempty"`
	Builds   map[string]BuildBest             `cbor:"Builds,omitempty"`
	Offered  []OfferedAnswer                  `cbor:"Offered,omitempty"`
	// Revocations is Game.RevocationsOn, as of when the answers in Planners and Offered were gathered.
	Revocations string `cbor:"Revocations,omitempty"`
}

// A PastRun is the latest good run of a solver that takes no seed.
type PastRun struct {
	Version string `cbor:"Version"`
	Start   uint64 `cbor:"Start"`
	// Time is what it had, or 0 if more would have changed nothing.
	Time time.Duration `cbor:"Time"`
}

// A BuildBest is what the runs of one build have reached on one problem.
type BuildBest struct {
	// Hash is empty if they gave no valid answer.
	Hash  string `cbor:"Hash"`
	Score int64  `cbor:"Score"`
	Runs  int    `cbor:"Runs"`
	// Inherits means that one of them started from an answer.
	Inherits bool      `cbor:"Inherits,omitempty"`
	Latest   time.Time `cbor:"Latest"`
}

// An OfferedAnswer is an imported one that is still owed some runs.
type OfferedAnswer struct {
	Data []byte `cbor:"Data"`
	// Attempts counts its runs by solver.
	Attempts map[string]int `cbor:"Attempts"`
}

// The log of runs has RunPages pages of RunsPerPage. A new page takes the place of the oldest.
const (
	RunPages    = 40
	RunsPerPage = 50
)

// A RunPage has runs in the order in which they ended.
type RunPage struct {
	Number int       `cbor:"Number"`
	Runs   []api.Run `cbor:"Runs"`
}

// PutRunPage stores a page of the log.
func PutRunPage(page RunPage) Change { return put(RunsTable, strconv.Itoa(page.Number%RunPages), page) }

// RunLog reads the pages that are not damaged, the oldest first.
func (s Store) RunLog(ctx context.Context) (pages []RunPage, err error) {
	err = readAll(ctx, s, RunsTable, func(_ string, page RunPage) { pages = append(pages, page) })
	slices.SortFunc(pages, func(a, b RunPage) int { return a.Number - b.Number })
	return pages, err
}

// PutStudy stores the study of GAME/SOLVER.
func PutStudy(key string, study *tuner.Study) Change { return put(StudiesTable, key, study) }

// Studies reads those that are not damaged, by GAME/SOLVER.
func (s Store) Studies(ctx context.Context) (map[string]*tuner.Study, error) {
	studies := map[string]*tuner.Study{}
	return studies, readAll(ctx, s, StudiesTable, func(key string, study tuner.Study) {
		if study.IsSound() {
			studies[key] = &study
		}
	})
}

// readAll is for a table that is safe to lose, and passes over its damaged values.
func readAll[T any](ctx context.Context, s Store, table store.Table, use func(key string, value T)) error {
	keys, err := s.tables.Keys(ctx, table)
	if err != nil {
		return fmt.Errorf("listing %s: %w", table, err)
	}
	for _, key := range keys {
		switch value, err := read[T](ctx, s, table, key); {
		case err == nil:
			use(key, value)
		case !IsLost(err):
			return err
		}
	}
	return nil
}
