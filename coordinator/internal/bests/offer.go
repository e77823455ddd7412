package bests

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// A Sender says who makes an offer.
type Sender int

// The senders.
const (
	// FromWorker offers wait in the file's queue, the highest claim first, and are
	// judged even if the caller stops waiting. The same offer again joins the first.
	FromWorker Sender = iota
	// FromTuner offers are judged at once, for as long as the caller waits.
	FromTuner
	// FromUser offers are also judged at once. The user still has the answer and is told of any
	// fault, so only a valid answer is stored, in the game's own form.
	FromUser
	// fromRetry offers are kept answers on which the judge has failed.
	fromRetry
)

// An Offer is an answer on its way to the judge.
type Offer struct {
	Sender Sender
	// Problem may name an earlier revision. The answer is then judged for the current
	// one and, if the rules are the same, for its own. An empty revision means the current one.
	Problem wire.Ref
	Data    []byte
	// Submission means that Data is for the whole file, and is to be split into parts.
	Submission bool
	Origin     population.Origin
	// Claimed is the score that the search believes, if it has one.
	Claimed *int64
	// Acknowledged marks an answer that this farm once had as a best, and may have lost.
	Acknowledged bool
	// MayBeRevokedStart marks a solver's output that may be just the answer it was
	// given to start from, which has since been revoked.
	MayBeRevokedStart bool
	// DryRun stores nothing.
	DryRun bool

	// lesser copies Entry.Lesser on a retry.
	lesser bool
}

// A Result is what became of an offer.
type Result struct {
	// Settled means that the answer is stored, beaten or invalid. Otherwise the
	// farm lacks the problem or its revision, or cannot run its rules.
	Settled bool
	// Verdicts are those for the revision that the offer names, if that was judged,
	// and otherwise for the current one. There are none if the offer needed no judge.
	Verdicts []Verdict
	// Late means that the Verdicts are not for the revision that the offer names.
	Late bool
	// Better means that some answer beat a best of the current revision. Unless the offer is a DryRun, it is stored.
	Better bool
	// Took is the time in which a worker's offer was judged and stored, without its wait in the queue.
	Took time.Duration

	// Report and Refusal are only for a Submission. Refusal says why it could not
	// be split, or why some of its parts have no valid answer.
	Report  problemfile.Report
	Refusal error
}

// A Verdict is the judge's on one answer of an offer.
type Verdict struct {
	records.Entry
	Part string
	// Err is as Answer.Err.
	Err error
	// Took is the time of the call to the judge. It is 0 if the verdict was known.
	Took time.Duration
}

// Offer judges an answer, and returns once it is stored, beaten or found invalid.
// An answer on which the judge fails is stored too, and is judged again later.
func (b *Bests) Offer(ctx context.Context, offer Offer) (Result, error) {
	w := b.writerOf(records.KeyOf(offer.Problem))
	if w == nil {
		return Result{}, nil
	}
	if offer.Sender == FromWorker {
		return b.enqueue(ctx, w, offer)
	}
	return b.process(ctx, w, offer)
}

// needsNoJudge reports whether a worker's offer is revoked, or cannot beat the best.
func (b *Bests) needsNoJudge(f *File, offer Offer, hash string) bool {
	if b.registry.State().IsRevoked(offer.Problem, hash, offer.Origin.Build) {
		return true
	}
	p := f.Part(offer.Problem.Part)
	// A solver's lesser answer may be its build's best, and a parent worth having.
	isPlainClaim := offer.Claimed != nil && offer.Origin.Build == "" && !offer.Acknowledged
	return isPlainClaim && p != nil && p.Ref == offer.Problem && !p.BeatenBy(*offer.Claimed)
}

// process judges an offer for each revision that takes it. It holds the file's lock
// only to store the verdicts, and starts again if the file was revised meanwhile.
func (b *Bests) process(ctx context.Context, w *writer, offer Offer) (Result, error) {
	for {
		result, err := b.processFor(ctx, w, w.current.Load(), offer)
		if !errors.Is(err, errRevisedMeanwhile) {
			return result, err
		}
	}
}

func (b *Bests) processFor(ctx context.Context, w *writer, f *File, offer Offer) (Result, error) {
	if f.Unloadable != "" && offer.Sender != FromUser {
		return Result{}, nil
	}
	named := cmp.Or(offer.Problem.Revision, f.Revision())
	result, err := b.judgeAndCommit(ctx, w, f, offer)
	if err != nil || named == f.Revision() {
		return result, err
	}
	result.Late = true
	earlier, err := b.loadEarlier(ctx, f, named)
	if err != nil {
		return Result{}, err
	}
	if earlier != nil {
		own, err := b.judgeAndCommit(ctx, w, earlier, offer)
		if err != nil {
			return Result{}, err
		}
		own.Better = result.Better
		own.Settled = own.Settled || result.Settled
		result = own
	}
	// The store may have gone back to before the offer's revision, whose best the answer may be.
	result.Settled = result.Settled && f.Record.Has(named)
	return result, nil
}

// loadEarlier returns nil if the revision is not kept, or if its rules are not those of f.
func (b *Bests) loadEarlier(ctx context.Context, f *File, revision string) (*File, error) {
	// A restore that was cut off may have left a source that no record names.
	if !f.Record.Has(revision) {
		return nil, nil
	}
	source, err := b.store.Source(ctx, f.Key, revision)
	if errors.Is(err, records.ErrNotFound) || err == nil && source.Rules != f.Loaded.Info.Rules {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	earlier, err := loadFile(ctx, f.Game, f.Key, source)
	if err != nil {
		return nil, err
	}
	return b.withLedgers(ctx, earlier)
}

// judgeAndCommit gives an offer to one revision of a file.
func (b *Bests) judgeAndCommit(ctx context.Context, w *writer, f *File, offer Offer) (result Result, err error) {
	var answers []Answer
	judgePart := func(p *Part, data []byte) (Answer, error) {
		answer, err := b.judgeOffered(ctx, f, p, data, offer)
		if err == nil {
			answers = append(answers, answer)
			result.Verdicts = append(result.Verdicts, Verdict{Entry: answer.Entry, Part: p.Name, Err: answer.cause, Took: answer.took})
			result.Better = result.Better || answer.Valid() && p.BeatenBy(answer.Score)
		}
		return answer, err
	}
	if offer.Submission {
		result.Report, result.Refusal, err = judgeSubmission(f, offer.Data, judgePart)
	} else if p := f.Part(offer.Problem.Part); p != nil {
		_, err = judgePart(p, offer.Data)
	} else {
		return Result{}, nil
	}
	if err != nil {
		return Result{}, err
	}
	result.Settled = true
	if offer.DryRun {
		return result, nil
	}
	if offer.Sender == FromUser {
		if answers, err = b.inOwnForm(ctx, f, answers); err != nil {
			return Result{}, err
		}
	}
	result.Better, err = b.commit(ctx, w, f, answers, offer.Sender)
	return result, err
}

// judgeSubmission judges every answer in a submission, even if the judge fails on some.
func judgeSubmission(f *File, submission []byte, judge func(*Part, []byte) (Answer, error)) (report problemfile.Report, refusal, err error) {
	var failure error
	report, refusal = f.Loaded.JudgeAll(submission, func(part problemfile.Part, data []byte) (games.Verdict, error) {
		var answer Answer
		if answer, err = judge(f.Part(part.Name), data); err != nil {
			return games.Verdict{}, err
		}
		if answer.JudgeFailed() {
			failure = cmp.Or(failure, answer.cause)
			return games.Verdict{}, games.ErrInvalid
		}
		return games.Verdict{Score: answer.Score, Outcome: answer.Outcome, Warnings: answer.warnings}, answer.cause
	})
	return report, cmp.Or(failure, refusal), err
}

// judgeOffered is judge with the checks that only a new answer needs.
func (b *Bests) judgeOffered(ctx context.Context, f *File, p *Part, data []byte, offer Offer) (Answer, error) {
	kept, found := p.Ledger.Find(records.Hash(data))
	// An earlier failure may have been that of another judge, or under another time limit.
	if found && offer.Sender == FromWorker && (kept.Valid() || kept.JudgeFailed() && kept.Judged.After(f.versionTime)) {
		answer := Answer{Entry: kept, Part: p.Name, Data: data}
		if kept.JudgeFailed() {
			// It counts as another failure only while the judge has never scored this problem.
			answer.judgeWorks = p.Best() != nil
			answer.cause = fmt.Errorf("%w on this answer before", records.ErrJudge)
		}
		return answer, nil
	}
	answer, err := b.judge(ctx, offer.Sender, p, data, offer.Origin)
	answer.Lesser = offer.lesser && answer.JudgeFailed()
	if err == nil && answer.JudgeFailed() && offer.Claimed == nil && offer.Sender == FromWorker {
		answer, err = b.findWhoFailed(ctx, p, answer)
	}
	if err != nil || !answer.Valid() || offer.Sender != FromUser && !offer.MayBeRevokedStart {
		return answer, err
	}
	revoked, err := b.isRevokedCopy(ctx, f, p, answer, offer.Sender == FromUser)
	if revoked {
		answer = answer.revoked(p.Ref)
	}
	return answer, err
}
