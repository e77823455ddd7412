package search

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

// This file turns a round's annealers into replicas, and back.

func (j *annealJob) replicas() []replica {
	replicas := make([]replica, len(j.annealers))
	for i, a := range j.annealers {
		replicas[i] = replica{
			ID: j.rng.Uint64() | 1, Answer: a.answer(), Origin: a.origin, Family: a.family,
			Merit: a.meanMerit + j.penalty*a.meanViolation, Violation: a.meanViolation, LastMerit: new(a.plainMerit()),
		}
	}
	return replicas
}

// park leaves the annealers' candidates for later rounds.
func (j *annealJob) park(replicas []replica) {
	for i, a := range j.annealers {
		j.Live.put(liveCandidate{j.liveKey(replicas[i].ID), a.candidate, a.memory})
		j.liveIDs = append(j.liveIDs, replicas[i].ID)
	}
	j.annealers = nil
}

// cost is for a round of some length, which leaves some replicas.
func (j *annealJob) cost(length time.Duration, left []replica) candidateCost {
	cost := candidateCost{
		Time:     scaled(length, j.buildShare/float64(max(1, j.builds))),
		Crossing: scaled(length, j.crossShare/float64(max(1, j.crossings))),
	}
	for i, a := range j.annealers {
		cost.Memory = max(cost.Memory, a.memory, float64(len(left[i].Answer))/maxGroupBytes)
	}
	return cost
}

// revive replaces the annealers by those of some replicas. held has the replicas of the present ones.
func (j *annealJob) revive(replicas, held []replica) error {
	// Those that do not go on are freed first, to make room.
	kept := map[uint64]*annealer{}
	for i, a := range j.annealers {
		if i < len(held) && slices.ContainsFunc(replicas, func(r replica) bool { return r.ID == held[i].ID }) {
			kept[held[i].ID] = a
		} else {
			release(a.candidate)
		}
	}
	j.annealers = nil
	for _, r := range replicas {
		a := kept[r.ID]
		if a == nil {
			var err error
			if a, err = j.annealerOf(r); err != nil {
				return err
			}
		}
		if r.Mate != nil && j.more() {
			a = j.cross(a, r)
		}
		j.annealers = append(j.annealers, a)
	}
	return nil
}

// releaseAll is for the annealers of a round that has failed.
func (j *annealJob) releaseAll() {
	for _, a := range j.annealers {
		release(a.candidate)
	}
}

// annealerOf finds a replica's live candidate, or makes one.
func (j *annealJob) annealerOf(r replica) (*annealer, error) {
	if live, ok := j.Live.take(j.liveKey(r.ID)); ok {
		return j.newAnnealer(live, r), nil
	}
	before := j.buildShare
	a, err := j.build(r)
	if err != nil && r.Answer != nil {
		// A game may refuse an unfinished answer, but must be able to start from nothing.
		a, err = j.build(replica{})
	}
	if err != nil {
		return nil, fmt.Errorf("making a first candidate: %w", err)
	}
	if r.LastMerit != nil {
		j.copyCount.Made++
		// An incremental merit may drift by rounding.
		if math.Abs(a.plainMerit()-*r.LastMerit) > max(j.tolerance, 1e-4*math.Abs(*r.LastMerit)) {
			j.copyCount.Unlike++
		}
	}
	if r.ID != 0 {
		// The planner has allowed for the other builds.
		j.setUp += j.buildShare - before
	}
	return a, nil
}

func (j *annealJob) build(r replica) (*annealer, error) {
	began := j.elapsed()
	candidate, err := j.Problem.(games.Malleable).NewCandidate(r.Answer, j.Tuning.Weights, rand.New(new(rng(j.rng.Uint64()))))
	j.spend(len(r.Answer))
	if err != nil {
		return nil, err
	}
	share := j.elapsed() - began
	j.builds++
	j.buildShare += share
	a := j.newAnnealer(liveCandidate{candidate: candidate, memory: j.memoryOf(candidate, scaled(j.Time, share))}, r)
	a.takePeak()
	return a, nil
}

func (j *annealJob) newAnnealer(live liveCandidate, r replica) *annealer {
	a := &annealer{job: j, candidate: live.candidate, memory: live.memory, origin: j.Origin, family: r.Family}
	a.origin.Parent = r.Origin.Parent
	a.origin.Mate = r.Origin.Mate
	a.origin.Ancestor = r.Origin.Ancestor
	if mixed, ok := a.candidate.(games.Mixed); ok && mixed.Kinds() > 1 {
		a.mixed = mixed
		if len(j.mix) != mixed.Kinds() {
			j.mix = make(mix, mixed.Kinds())
		}
	}
	if a.penalised, _ = a.candidate.(games.Penalised); a.penalised != nil && j.penalty > 0 {
		a.penalised.SetPenalty(j.penalty)
	}
	a.meanMerit = a.merit()
	a.meanViolation = a.violation()
	if a.family == 0 {
		a.family = j.rng.Uint64()
	}
	return a
}

// memoryOf is a candidate's share of a job's memory. Unless it gives its size, one that took long to
// make is taken to be large.
func (j *annealJob) memoryOf(candidate games.Candidate, took time.Duration) float64 {
	const bytesPerSecond = 1 << 28
	bytes := took.Seconds() * bytesPerSecond
	if sized, ok := candidate.(games.Sized); ok {
		bytes = float64(sized.StateBytes())
	}
	return min(max(bytes/float64(max(1, j.Tuning.Job.Megabytes)<<20), 0.5/maxWidth), 1)
}

// cross returns the better of an annealer and its child. In place of a mere copy, it often takes a
// worse child too, since many kinds of crossover gain only after some further changes.
func (j *annealJob) cross(a *annealer, r replica) *annealer {
	began := j.elapsed()
	answer, err := j.Problem.(games.Crossable).Cross(r.Answer, r.Mate.Answer, j.random)
	j.spend(len(r.Answer))
	j.crossings++
	j.crossShare += j.elapsed() - began
	// A game may refuse to cross answers that break its rules.
	if err != nil || answer == nil || slices.Equal(answer, r.Answer) {
		return a
	}
	origin := population.Origin{Parent: r.memberID(), Mate: r.Mate.memberID(), Ancestor: cmp.Or(r.Origin.Ancestor, r.Mate.Origin.Ancestor)}
	child, err := j.build(replica{Answer: answer, Origin: origin, Family: r.Family})
	if err != nil {
		return a
	}
	j.children.Made++
	better := child.merit() > a.merit()
	if better {
		j.children.Better++
	}
	if better || r.ID == 0 && j.random.IntN(2) == 0 {
		a, child = child, a
	}
	release(child.candidate)
	return a
}

func (j *annealJob) liveKey(id uint64) liveKey { return liveKey{j.ProblemKey, j.Origin.Config, id} }
