package bests

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/process"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

var errOverrun = errors.New("it took longer than judge_time")

// judge is the only call of a game's judge. It fails only if ctx ends: an answer
// that is invalid or revoked, or on which the judge fails, has a Fault.
func (b *Bests) judge(ctx context.Context, sender Sender, p *Part, data []byte, origin population.Origin) (Answer, error) {
	answer := Answer{Entry: records.Entry{Hash: records.Hash(data), Origin: origin, Size: len(data)}, Part: p.Name, Data: data}
	state := b.registry.State()
	if state.IsRevoked(p.Ref, answer.Hash, origin.Build) {
		return answer.revoked(p.Ref), nil
	}
	release, err := b.slotsFor(p.Ref.Game, sender).acquire(ctx)
	if err != nil {
		return Answer{}, err
	}
	defer release()
	limited := ctx
	// A pushed game's manifest sets its own limit.
	if limit := state.Config.JudgeTime; state.PushedRules(p.Ref.Game) == nil {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w, which is %s", errOverrun, limit))
		defer cancel()
	}

	began := time.Now()
	verdict, err := p.Judge(limited, data)
	answer.took = time.Since(began)
	switch {
	case err == nil:
		answer.Judged = time.Now()
		answer.Score = verdict.Score
		answer.Outcome = verdict.Outcome
		answer.warnings = verdict.Warnings
		return answer, nil
	case ctx.Err() != nil:
		return Answer{}, ctx.Err()
	case errors.Is(err, games.ErrInvalid):
		return answer.rejected(err), nil
	case limited.Err() != nil:
		err = context.Cause(limited)
	}
	return answer.rejected(fmt.Errorf("%s: %w: %w", p.Ref, records.ErrJudge, err)), nil
}

func (a Answer) rejected(cause error) Answer {
	a.Entry = records.Entry{Hash: a.Hash, Fault: cause.Error(), Origin: a.Origin, Judged: time.Now(), Size: a.Size}
	a.cause = cause
	return a
}

func (a Answer) revoked(ref wire.Ref) Answer {
	a = a.rejected(records.ErrRevoked)
	a.cause = games.Invalid("this answer to %s was revoked; revoke --undo lets it count again", ref)
	return a
}

// timedOut reports whether a judge failed by running out of time.
func timedOut(err error) bool {
	return errors.Is(err, errOverrun) || errors.Is(err, process.ErrTimedOut)
}

// hadTimedOut is timedOut for a stored entry.
func hadTimedOut(e records.Entry) bool {
	return e.JudgeFailed() && (strings.Contains(e.Fault, errOverrun.Error()) || strings.Contains(e.Fault, process.ErrTimedOut.Error()))
}

// Each game and sender has slots of its own, so that hung judges hold up no other game, and no user.
type slotsKey struct {
	game   string
	sender Sender
}

func (b *Bests) slotsFor(game string, sender Sender) judgeSlots {
	b.mu.Lock()
	defer b.mu.Unlock()
	key := slotsKey{game, sender}
	if _, made := b.judges[key]; !made {
		b.judges[key] = newJudgeSlots()
	}
	return b.judges[key]
}

// judgeSlots bounds how many answers are judged at once: one for each core, and
// as many again whose judges have taken over slowJudge, so that those hold up no others.
type judgeSlots struct{ quick, slow chan struct{} }

const slowJudge = 10 * time.Second

func newJudgeSlots() judgeSlots {
	cores := runtime.GOMAXPROCS(0)
	return judgeSlots{make(chan struct{}, cores), make(chan struct{}, cores)}
}

func (s judgeSlots) acquire(ctx context.Context) (release func(), err error) {
	select {
	case s.quick <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	done := make(chan struct{})
	becomeSlow := time.AfterFunc(slowJudge, func() {
		select {
		case s.slow <- struct{}{}:
			<-s.quick
			<-done
			<-s.slow
		case <-done:
			<-s.quick
		}
	})
	return func() {
		close(done)
		if becomeSlow.Stop() {
			<-s.quick
		}
	}, nil
}
