package coordinator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/wire"
)

// A finding is the judge's word on one output of a solver, which may answer several parts.
type finding struct {
	anyValid bool
	// fault is the first that was found.
	fault string
}

// rememberedFindings spares the judge an output that comes again: a checkpoint
// as the final answer, or a claim whose receipt was too slow.
const rememberedFindings = 64

// settleDraft judges a solver's output. Whatever is wrong with it is the solver's fault, and not its worker's.
func (c *Coordinator) settleDraft(ctx context.Context, f *problemFile, claim wire.Claim) (wire.Receipt, error) {
	if c.revoked(f.key.game, claim.Origin.Build) {
		return wire.Receipt{Settled: true}, nil
	}
	if f.shelved != "" {
		return wire.Receipt{}, nil
	}
	key := fmt.Sprint(f.record.current().ID, claim.Problem, claim.Origin.Build, hashOf(claim.Answer))
	found, known := f.findings[key]
	if !known {
		var err error
		if found, err = c.judgeDraft(ctx, f, claim); errors.Is(err, errJudge) {
			return wire.Receipt{}, nil
		} else if err != nil {
			return wire.Receipt{}, err
		}
		if f.findings == nil || len(f.findings) >= rememberedFindings {
			f.findings = map[string]finding{}
		}
		f.findings[key] = found
	}
	c.noteFinding(claim.Draft, found)
	return wire.Receipt{Settled: true}, nil
}

func (c *Coordinator) noteFinding(draft *wire.Draft, found finding) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if l := c.jobs[draft.Job]; l != nil && l.run != nil {
		l.run.fruitful = l.run.fruitful || found.anyValid
		l.run.fault = cmp.Or(found.fault, l.run.fault)
		if draft.Final {
			l.run.sound = l.run.sound || found.fault == ""
			l.run.finalFault = found.fault
		}
	}
}

// judgeDraft offers each answer to the current revision and, if it came late, to its own.
func (c *Coordinator) judgeDraft(ctx context.Context, f *problemFile, claim wire.Claim) (found finding, err error) {
	answers, fault := f.answersIn(claim)
	if fault != nil {
		found.fault = fault.Error()
		answers = nil
	}
	for _, part := range slices.Sorted(maps.Keys(answers)) {
		takers := []*problem{f.problem(part)}
		if ref := f.key.ref(claim.Problem.Revision, part); ref.Revision != f.record.current().ID {
			earlier, err := c.earlierProblem(ctx, f, ref)
			if err != nil {
				return finding{}, err
			}
			takers = append(takers, earlier)
		}
		for _, p := range slices.DeleteFunc(takers, func(p *problem) bool { return p == nil }) {
			inPart, err := c.recordAnswers(ctx, p, answers[part], claim)
			if err != nil {
				return finding{}, err
			}
			found.anyValid = found.anyValid || inPart.anyValid
			found.fault = cmp.Or(found.fault, inPart.fault)
		}
	}
	return found, nil
}

// recordAnswers judges and stores a draft's answers to one part. Only the last can
// be the solver's fault, since the rules count no other.
func (c *Coordinator) recordAnswers(ctx context.Context, p *problem, answers [][]byte, claim wire.Claim) (found finding, _ error) {
	for _, given := range answers {
		if echo, err := c.echoesRevoked(ctx, p, claim, given); err != nil {
			return finding{}, err
		} else if echo {
			continue
		}
		answer, err := c.judgeWarily(ctx, p, given, claim)
		if err == nil {
			err = c.record(ctx, p, answer)
		}
		if err != nil {
			return finding{}, err
		}
		found.anyValid = found.anyValid || answer.valid()
		found.fault = answer.Fault
	}
	return found, nil
}

// answersIn reads a draft as answers by part.
func (f *problemFile) answersIn(claim wire.Claim) (answers map[string][][]byte, err error) {
	_, multipart := f.game.(games.Multipart)
	if !multipart || !claim.Draft.Submission {
		return map[string][][]byte{claim.Problem.Part: {claim.Answer}}, nil
	}
	if answers, err = f.sheet.SplitAll(claim.Answer); err == nil && len(answers) == 0 {
		err = games.Invalid("%v to %s", problemfile.ErrNoAnswer, f.sheet.File.Name)
	}
	return answers, err
}

// judgeWarily is judge for an answer that may be rubbish, which can crash a
// judge that is sound otherwise. Such an answer is kept as a reject, so a mended
// judge sees it again. Only a judge that fails on the best too is taken to be down.
func (c *Coordinator) judgeWarily(ctx context.Context, p *problem, answer []byte, claim wire.Claim) (judged, error) {
	verdict, err := c.judge(ctx, p, answer, claim.Origin)
	if errors.Is(err, errJudge) {
		if err := c.tryJudge(ctx, p); err != nil {
			c.countJudgeFailure(p, err)
			return judged{}, err
		}
		if verdict, err = c.judge(ctx, p, answer, claim.Origin); errors.Is(err, errJudge) {
			verdict = newReject(answer, err, claim.Origin)
			err = nil
		}
	}
	c.countJudgeFailure(p, err)
	return verdict, err
}

// tryJudge judges the best again. The caller has the file's turn.
func (c *Coordinator) tryJudge(ctx context.Context, p *problem) error {
	if p.best == nil {
		return nil
	}
	best, err := c.readAnswer(ctx, p.ref, *p.best)
	if err == nil {
		_, err = c.judge(ctx, p, best, p.best.Origin)
	}
	return err
}
