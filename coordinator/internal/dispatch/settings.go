package dispatch

import (
	"cmp"
	"math/big"
	"reflect"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/coordinator/internal/registry"
	"github.com/evofarm/evofarm/internal/api"
)

// followRegistry makes the next jobs follow new settings, packages and known scores.
func (s *state) followRegistry(before, after *registry.State, now time.Time) {
	s.inForce = after
	reconfigured := before.Config.Revision() != after.Config.Revision()
	changedGames := map[string]bool{}
	for game := range after.Records {
		if before.GameVersion(game) != after.GameVersion(game) {
			changedGames[game] = true
			s.listBuilds(game)
		}
	}
	if !reconfigured && len(changedGames) == 0 && before.KnownVersion == after.KnownVersion {
		return
	}
	for key, f := range s.files {
		if changedGames[key.Game] {
			s.startAfresh(f)
		}
		if reconfigured || changedGames[key.Game] {
			if tuning := after.Tuning(key); !reflect.DeepEqual(tuning, f.tuning) {
				f.tuning = tuning
				f.retuned = now
				s.startAfresh(f)
			}
		}
		if rest := s.restOf(f); rest != f.rest || !f.enrolled {
			f.rest = rest
			s.reviewFile(f)
		}
	}
	s.wake()
}

// startAfresh has a file enrolled again at its next review. It also forgets the
// file's failures, since new settings or a new package may be their cure.
func (s *state) startAfresh(f *file) {
	f.enrolled = false
	s.resetFailures(f)
}

// restOf says why a file gets no jobs, if the reason is its own.
func (s *state) restOf(f *file) api.Rest {
	switch {
	case f.snapshot.Record.Removed:
		return api.Removed
	case f.snapshot.Unloadable != "":
		return f.snapshot.Unloadable
	case s.inForce.HasOtherRules(f.snapshot.Loaded.Info):
		return api.LeftBehind
	case f.tuning.Paused || f.tuning.Priority == 0:
		return api.Paused
	case s.reachedTarget(f):
		return api.OnTarget
	}
	return ""
}

func (s *state) reachedTarget(f *file) bool {
	target := f.tuning.Target
	if target == "" || f.snapshot.Score == nil {
		return false
	}
	loaded := f.snapshot.Loaded
	if target == configs.TargetKnown {
		known, _ := s.inForce.Known.Of(s.inForce.Games, f.snapshot.Key.Game, loaded.File.Name)
		target = known.String()
	}
	goal, set := api.Scaled(loaded.Info, target)
	return set && !loaded.Info.Direction.Better(int64(goal.Cmp(big.NewRat(*f.snapshot.Score, 1))), 0)
}

// fullRest is every reason for which a file may get no jobs.
func (s *state) fullRest(f *file) api.Rest {
	rest := cmp.Or(f.rest, f.problemsRest())
	if rest == "" && s.run != nil && !s.run.includes(f.snapshot.Key) {
		return api.NotInRun
	}
	return rest
}

// problemsRest says why none of a file's problems can take a job, if that is so.
func (f *file) problemsRest() (reason api.Rest) {
	for _, p := range f.problems {
		searchable := len(p.stats.Strategies) > 0
		switch {
		case p.setAside():
			reason = api.SetAside
		case f.enrolled && !searchable && len(p.solvers) == 0:
			reason = cmp.Or(reason, api.Unsuited)
		case !searchable && p.solversRest() != "":
			reason = cmp.Or(reason, p.solversRest())
		default:
			return ""
		}
	}
	return reason
}
