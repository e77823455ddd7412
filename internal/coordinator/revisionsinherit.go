package coordinator

import (
	"context"
	"errors"
	"slices"

	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/wire"
)

// An earlierAnswer is an entry of one of a file's revisions. Even if it is
// valid, it is Lesser unless it leads in some revision.
type earlierAnswer struct {
	entry
	// ref says where the answer is stored.
	ref wire.Ref
	// inForce means that the answer is valid in the latest revision.
	inForce bool
}

// inherit judges a problem's earlier answers under its revision, one at a time,
// and starts its population with them. It stages those that the problem keeps,
// and returns the changes that store its ledger.
func (c *Coordinator) inherit(ctx context.Context, p *problem, revisions []revisionRecord, answers *batch) ([]store.Change, error) {
	earlier, err := c.earlierAnswers(ctx, p.ref, revisions)
	if err != nil {
		return nil, err
	}
	var found []earlierAnswer
	var valid, rejects []entry
	for _, old := range earlier {
		answer, err := c.readAnswer(ctx, old.ref, old.entry)
		if isLost(err) {
			c.log.Warn("an earlier answer is lost, and cannot be judged again", "problem", p.ref.String(), "error", err)
			continue
		}
		if err != nil {
			return nil, err
		}
		again, err := c.judgeAgain(ctx, p, judged{old.entry, answer}, old.inForce)
		if err != nil {
			return nil, err
		}
		found = append(found, old)
		if again.valid() {
			valid = append(valid, again.entry)
			c.adopt(p, again)
		} else {
			rejects = append(rejects, again.entry)
			c.salvage(p, again)
		}
	}
	p.foreseen = nil
	// The latest rejects are kept, so the old best goes last.
	slices.Reverse(rejects)
	before, after, err := c.enter(ctx, p, slices.Concat(valid, rejects)...)
	if err != nil {
		return nil, err
	}
	p.best = after.best()
	p.history = after.History

	stored := before.hashes()
	kept := after.hashes()
	for _, old := range found {
		if stored[old.Hash] || !kept[old.Hash] {
			continue
		}
		answer, err := c.readAnswer(ctx, old.ref, old.entry)
		if err != nil {
			return nil, err
		}
		if err := answers.stage(ctx, put(answersTable, answerKey(p.ref, old.Hash), answer)); err != nil {
			return nil, err
		}
	}
	return replaceLedger(p.ref, before, after), nil
}

// earlierAnswers lists all that some revisions keep for a part. Those of the
// latest come first, led by its best or else by the reject that it would keep longest.
func (c *Coordinator) earlierAnswers(ctx context.Context, part wire.Ref, revisions []revisionRecord) ([]earlierAnswer, error) {
	var answers []earlierAnswer
	seen := map[string]bool{}
	leading := map[string]bool{}
	for i, revision := range slices.Backward(revisions) {
		ref := fileKeyOf(part).ref(revision.ID, part.Part)
		kept, err := c.readLedger(ctx, ref)
		if err != nil {
			return nil, err
		}
		leaders := c.retention(ref).leaders(kept)
		slices.Reverse(kept.Rejects)
		for _, e := range kept.entries() {
			// Nobody knows yet which answers of an unjudged ledger lead.
			if leaders[e.Hash] || kept.Unjudged && e.valid() {
				leading[e.Hash] = true
			}
			if !seen[e.Hash] {
				seen[e.Hash] = true
				answers = append(answers, earlierAnswer{entry: e, ref: ref, inForce: e.valid() && i == len(revisions)-1})
			}
		}
	}
	for i := range answers {
		answers[i].Lesser = !leading[answers[i].Hash]
	}
	return answers, nil
}

// judgeAgain judges an answer of another revision, or of a backup. If the judge
// fails, the answer becomes a reject, unless it needs a verdict and may yet get one.
func (c *Coordinator) judgeAgain(ctx context.Context, p *problem, old judged, needsVerdict bool) (again judged, err error) {
	if e, seen := p.foreseen[old.Hash]; seen {
		again = judged{e, old.answer}
	} else {
		again, err = c.judge(ctx, p, old.answer, old.Origin)
	}
	// A panic or an overrun may happen every time, and the file could never be revised.
	if errors.Is(err, problemfile.ErrPanic) || overran(err) || errors.Is(err, errJudge) && !needsVerdict {
		again = newReject(old.answer, err, old.Origin)
	} else if err != nil {
		return judged{}, err
	}
	again.Lesser = again.Lesser && old.Lesser
	return again, nil
}
