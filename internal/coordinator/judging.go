package coordinator

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/process"
	"github.com/evofarm/evofarm/population"
)

// errJudge marks a failure of a game's judge, as opposed to its verdict. Ledgers
// and backups know it by this text, which must never change.
var errJudge = errors.New("the judge failed")

var errOverrun = errors.New("it took longer than judge_time")

// overran reports whether a judge failed by running out of time.
func overran(err error) bool {
	return errors.Is(err, errOverrun) || errors.Is(err, process.ErrTimedOut)
}

// judging bounds the time for some answers, unless the game's manifest does that.
func (c *Coordinator) judging(ctx context.Context, game string, answers int) (context.Context, context.CancelFunc) {
	if c.library.Load().isPushed(game) {
		return context.WithCancel(ctx)
	}
	each := c.config().JudgeTime
	all := each * min(time.Duration(answers), math.MaxInt64/each)
	return context.WithTimeoutCause(ctx, all, fmt.Errorf("%w, which is %s", errOverrun, each))
}

// judge scores an answer. An invalid answer is no error: its entry has the fault.
func (c *Coordinator) judge(ctx context.Context, p *problem, answer []byte, origin population.Origin) (judged, error) {
	if c.refuses(p.ref, hashOf(answer), origin) {
		return newReject(answer, errRevoked, origin), nil
	}
	if err := c.judges.Acquire(ctx, 1); err != nil {
		return judged{}, err
	}
	defer c.judges.Release(1)
	limited, cancel := c.judging(ctx, p.ref.Game, 1)
	defer cancel()
	verdict, err := p.part.Judge(limited, answer)
	switch {
	case err == nil:
		return newJudged(answer, verdict, origin), nil
	case ctx.Err() != nil:
		return judged{}, ctx.Err()
	case errors.Is(err, games.ErrInvalid):
		return newReject(answer, err, origin), nil
	case limited.Err() != nil:
		err = context.Cause(limited)
	}
	return judged{}, fmt.Errorf("%s: %w: %w", p.ref, errJudge, err)
}

func newReject(answer []byte, fault error, origin population.Origin) judged {
	reject := newJudged(answer, games.Verdict{}, origin)
	reject.Fault = fault.Error()
	reject.Lesser = reject.withdrawn() || reject.judgeFailed()
	return reject
}

func newJudged(answer []byte, verdict games.Verdict, origin population.Origin) judged {
	return judged{
		entry:  entry{Hash: hashOf(answer), Score: verdict.Score, Outcome: verdict.Outcome, Origin: origin, Judged: time.Now(), Size: len(answer)},
		answer: answer,
	}
}

// record stores a judged answer, and only then shows it. The caller has the
// file's turn.
func (c *Coordinator) record(ctx context.Context, p *problem, answer judged) error {
	before, after, err := c.enter(ctx, p, answer.entry)
	if err != nil {
		return err
	}
	changes := replaceLedger(p.ref, before, after)
	if after.has(answer.Hash) && !before.has(answer.Hash) {
		changes = append(changes, put(answersTable, answerKey(p.ref, answer.Hash), answer.answer))
	}
	if err := c.store.Write(ctx, changes...); err != nil {
		return err
	}
	if p.superseded {
		return nil
	}
	c.adopt(p, answer)

	c.mu.Lock()
	defer c.mu.Unlock()
	if best := after.best(); best != nil && p.beatenBy(best.Score) {
		c.credit(p, best)
		p.best = best
		p.history = after.History
		c.subscribers.notify(fileKeyOf(p.ref).String())
		c.review(c.fileOf(p.ref))
		c.log.Info("new best", "problem", p.ref.String(), "score", p.info.FormatScore(best.Score), "strategy", best.Origin.Strategy)
	}
	return nil
}

// beatenBy reports whether a score would be a new best. The caller holds Coordinator.mu.
func (p *problem) beatenBy(score int64) bool {
	return p.best == nil || p.info.Direction.Better(score, p.best.Score)
}

func (c *Coordinator) isNews(p *problem, score int64) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return p.beatenBy(score)
}
