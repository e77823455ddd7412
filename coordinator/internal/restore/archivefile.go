package restore

import (
	"context"
	"fmt"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/backup"
	"github.com/evofarm/evofarm/internal/wire"
)

// A fileBackup is one problem file on its way into an archive. The farm goes on
// meanwhile, and may drop some of the file's lesser answers.
type fileBackup struct {
	farm    Farm
	key     records.FileKey
	archive *backup.Writer
}

// A partCopy is a ledger and its best answer, as they were at one moment.
type partCopy struct {
	ledger records.Ledger
	// best is nil if the ledger has none, or the store has lost it.
	best *[]byte
}

func (b fileBackup) write(ctx context.Context) error {
	f, record, parts, err := b.readCurrent(ctx)
	if err != nil {
		return err
	}
	problem := backup.Problem{Game: b.key.Game, Name: b.key.Name, Removed: record.Removed, Watched: record.Watched, Best: b.submission(f, parts)}
	problem.Sent = archivedSubmissions(b.farm.Submissions.Record(b.key))
	for _, revision := range record.Revisions {
		isCurrent := revision.ID == record.Current().ID
		archived, err := b.revision(ctx, revision.ID)
		if records.IsLost(err) {
			b.leaveOut(ctx, revision.ID, err)
			if isCurrent {
				problem.Best = nil
			}
			continue
		}
		if err != nil {
			return err
		}
		for _, name := range revision.Parts {
			ref := b.key.Ref(revision.ID, name)
			part := backup.Part{Name: backup.Text(name), Read: func() (backup.Answers, error) {
				copied, err := b.readPart(ctx, ref)
				return b.answers(ctx, ref, copied), err
			}}
			if isCurrent {
				part.Read = func() (backup.Answers, error) { return b.answers(ctx, ref, parts[name]), nil }
				part.Population = func() (*backup.Population, error) { return b.population(ctx, ref) }
			}
			archived.Parts = append(archived.Parts, part)
		}
		problem.Revisions = append(problem.Revisions, archived)
	}
	if len(problem.Revisions) == 0 {
		return nil
	}
	return b.archive.Add(problem)
}

// readCurrent returns the file's record, and the parts of its current revision. f is nil unless the file is loaded.
func (b fileBackup) readCurrent(ctx context.Context) (f *bests.File, record records.File, parts map[string]partCopy, err error) {
	parts = map[string]partCopy{}
	if b.farm.Bests.File(b.key) != nil {
		f, answers, err := b.farm.Bests.ReadBests(ctx, b.key)
		if !records.IsLost(err) {
			for _, p := range f.Parts {
				copied := partCopy{ledger: p.Ledger}
				if answer, solved := answers[p.Name]; solved {
					copied.best = &answer
				}
				parts[p.Name] = copied
			}
			return f, f.Record, parts, err
		}
	}
	if record, err = b.farm.Store.File(ctx, b.key); err != nil {
		return nil, record, nil, err
	}
	for _, name := range record.Current().Parts {
		if parts[name], err = b.readPart(ctx, b.key.Ref(record.Current().ID, name)); err != nil {
			return nil, record, nil, err
		}
	}
	return nil, record, parts, nil
}

// readPart reads a ledger again if its best is beaten and erased before it is read.
func (b fileBackup) readPart(ctx context.Context, ref wire.Ref) (partCopy, error) {
	for lost := ""; ; {
		ledger, err := b.farm.Store.Ledger(ctx, ref)
		if records.IsLost(err) {
			b.warn("the answers to revision "+ref.Revision, err)
			return partCopy{}, nil
		}
		// A best that is lost for good is reported when the archive asks for it.
		if err != nil || ledger.Best() == nil || ledger.Best().Hash == lost {
			return partCopy{ledger: ledger}, err
		}
		best, err := b.farm.Store.Answer(ctx, ref, ledger.Best().Hash)
		if !records.IsLost(err) {
			return partCopy{ledger, &best}, err
		}
		lost = ledger.Best().Hash
	}
}

// revision has no parts yet. It does not hold the file until the archive asks for it.
func (b fileBackup) revision(ctx context.Context, id string) (backup.Revision, error) {
	source, err := b.farm.Store.Source(ctx, b.key, id)
	if err != nil {
		return backup.Revision{}, err
	}
	revision := archivedSource(id, source)
	if game, err := b.farm.Registry.State().Games.Game(b.key.Game); err == nil && game.Info().Rules == source.Rules {
		revision.Direction = new(game.Info().Direction)
	}
	revision.Data = func() ([]byte, error) {
		source, err := b.farm.Store.Source(ctx, b.key, id)
		if records.IsLost(err) {
			b.leaveOut(ctx, id, err)
			return nil, backup.ErrLeftOut
		}
		return source.File.Data, err
	}
	return revision, nil
}

func (b fileBackup) answers(ctx context.Context, ref wire.Ref, copied partCopy) backup.Answers {
	return backup.Answers{Ledger: archivedLedger(copied.ledger), Answer: func(hash string) ([]byte, error) {
		if copied.best != nil && hash == copied.ledger.Best().Hash {
			return *copied.best, nil
		}
		answer, err := b.farm.Store.Answer(ctx, ref, hash)
		if !records.IsLost(err) {
			return answer, err
		}
		if now, unreadable := b.farm.Store.Ledger(ctx, ref); unreadable != nil || now.Has(hash) {
			b.warn("an answer to revision "+ref.Revision, err)
		}
		return nil, backup.ErrLeftOut
	}}
}

// leaveOut warns of a revision without a file, unless the farm has erased the revision meanwhile.
func (b fileBackup) leaveOut(ctx context.Context, revision string, cause error) {
	record, err := b.farm.Store.File(ctx, b.key)
	if err != nil || record.Has(revision) {
		b.warn("revision "+revision, cause)
	}
}

func (b fileBackup) warn(what string, cause error) {
	b.farm.Log.Warn("the store is damaged", "error", cause)
	b.archive.Warn(fmt.Sprintf("%s: the backup lacks %s, because the farm's store is damaged", b.key, what))
}

// population prefers what is in memory, which may not be saved yet. It returns nil if there is none.
func (b fileBackup) population(ctx context.Context, ref wire.Ref) (*backup.Population, error) {
	if live, loaded := b.farm.Dispatcher.Population(ref); loaded {
		if len(live.Members)+len(live.Work) == 0 {
			return nil, nil
		}
		return archivedPopulation(live), nil
	}
	stored, found, err := b.farm.Store.Population(ctx, ref)
	if !found {
		return nil, err
	}
	return archivedPopulation(stored), nil
}

// joinTimeout bounds the wait for a game's join command. The submission is in a backup only for people.
const joinTimeout = 2 * time.Second

// submission returns nil if there is no best, or no way to join those of the parts. f may be nil.
func (b fileBackup) submission(f *bests.File, parts map[string]partCopy) *backup.Submission {
	answers := map[string][]byte{}
	for name, part := range parts {
		if part.best != nil {
			answers[name] = *part.best
		}
	}
	if whole, solved := answers[""]; f == nil && solved && len(parts) == 1 {
		return &backup.Submission{Ending: ".answer", Data: whole}
	}
	if f == nil || len(answers) == 0 {
		return nil
	}
	joined := make(chan *backup.Submission, 1)
	go func() {
		data, err := f.Loaded.Join(answers)
		if err != nil {
			b.farm.Log.Warn("the backup has a problem's answers, but no submission", "problem", b.key.String(), "error", err)
			joined <- nil
			return
		}
		joined <- &backup.Submission{Ending: f.Loaded.Info.AnswerEnding, Data: data, Score: f.ShownScore()}
	}()
	select {
	case submission := <-joined:
		return submission
	case <-time.After(joinTimeout):
		return nil
	}
}
