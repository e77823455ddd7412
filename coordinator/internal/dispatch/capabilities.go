package dispatch

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/compose"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/wire"
)

// A workerGroup is the workers with the same capabilities and number of slots. A farm
// has few groups, however many workers it has, so what can run where is asked of groups.
type workerGroup struct {
	capabilities wire.Capabilities
	slots        int
	workers      map[*worker]bool
	// working counts those that are not sidelined.
	working int
	// free has those that fillSlots is to look at, the longest waiting first.
	free []*worker
	// plays has the answers of state.plays, as of a gamesVersion.
	plays        map[string]bool
	gamesVersion int
}

func (g *workerGroup) fits(heartbeat wire.Heartbeat) bool {
	ours := g.capabilities
	theirs := heartbeat.Capabilities
	return g.slots == heartbeat.Threads && ours.Wire == theirs.Wire && ours.Platform == theirs.Platform &&
		ours.Commands == theirs.Commands && maps.Equal(ours.Rules, theirs.Rules)
}

func (g *workerGroup) takeFree() *worker {
	w := g.free[0]
	g.free = g.free[1:]
	w.listedAsFree = false
	return w
}

func (s *state) joinGroup(w *worker, heartbeat wire.Heartbeat) {
	i := slices.IndexFunc(s.groups, func(g *workerGroup) bool { return g.fits(heartbeat) })
	if i < 0 {
		i = len(s.groups)
		s.groups = append(s.groups, &workerGroup{capabilities: heartbeat.Capabilities, slots: heartbeat.Threads, workers: map[*worker]bool{}})
	}
	w.group = s.groups[i]
	w.group.workers[w] = true
	if w.sidelined == "" {
		s.countWorking(w, 1)
	}
}

func (s *state) leaveGroup(w *worker) {
	g := w.group
	if g == nil {
		return
	}
	if w.sidelined == "" {
		s.countWorking(w, -1)
	}
	delete(g.workers, w)
	if w.listedAsFree {
		w.listedAsFree = false
		g.free = slices.DeleteFunc(g.free, func(other *worker) bool { return other == w })
	}
	s.groups = slices.DeleteFunc(s.groups, func(g *workerGroup) bool { return len(g.workers) == 0 })
}

// countWorking adds a worker's slots to the farm's, or with -1 takes them away.
func (s *state) countWorking(w *worker, sign int) {
	s.unreserve(w)
	wasWorking := w.group.working > 0
	w.group.working += sign
	s.slots += sign * w.slots()
	s.workersChanged = true
	s.groupsChanged = s.groupsChanged || wasWorking != (w.group.working > 0)
}

// plays reports whether a group can run the strategies on a game that is in use.
func (s *state) plays(g *workerGroup, game string) bool {
	if g.plays == nil || g.gamesVersion != s.gamesVersion {
		g.plays = map[string]bool{}
		g.gamesVersion = s.gamesVersion
		for name := range s.gamesInUse {
			g.plays[name] = g.capabilities.Wire == wire.Format.Version && s.lackFor(g.capabilities, name) == ""
		}
	}
	return g.plays[game]
}

// runs reports whether a group can run a solver.
func (g *workerGroup) runs(b *solverBuild) bool {
	c := g.capabilities
	return c.Wire == wire.Format.Version && c.Commands && (b.solver.Platform == "" || b.solver.Platform == c.Platform)
}

// lackFor says what a worker lacks to load a game, if anything.
func (s *state) lackFor(c wire.Capabilities, game string) string {
	if pushed := s.inForce.PushedRules(game); pushed != nil {
		for _, command := range []*plugin.Command{pushed.Manifest.Judge, pushed.Manifest.Split} {
			if command != nil && needOf(c, command) != "" {
				return fmt.Sprintf("the game %s needs %s", game, needOf(c, command)) + compose.AllowCommands(s.inForce.Config)
			}
		}
		return ""
	}
	rules, known := c.Rules[game]
	if !known {
		return "it does not have the game " + game
	}
	if ours := s.gamesInUse[game].Rules; rules != ours {
		return fmt.Sprintf("its %s rules are of version %d, not %d", game, rules, ours)
	}
	return ""
}

// needOf says what a worker lacks to run a command, if anything.
func needOf(c wire.Capabilities, command *plugin.Command) string {
	switch {
	case !c.Commands:
		return "--allow-commands"
	case command.Platform != "" && command.Platform != c.Platform:
		return command.Platform + ", not " + c.Platform
	}
	return ""
}

// incompatibility says why a worker cannot play all the games in use.
func (s *state) incompatibility(c wire.Capabilities) string {
	const cure = "; install the same evofarm version as on the coordinator"
	if c.Wire != wire.Format.Version {
		return fmt.Sprintf("its messages are of version %d, not %d%s", c.Wire, wire.Format.Version, cure)
	}
	var reasons, compiled []string
	for _, game := range slices.Sorted(maps.Keys(s.gamesInUse)) {
		switch lack := s.lackFor(c, game); {
		case lack == "":
		case s.inForce.PushedRules(game) != nil:
			reasons = append(reasons, lack)
		default:
			compiled = append(compiled, lack)
		}
	}
	if len(compiled) > 0 {
		reasons = append(reasons, strings.Join(compiled, ", and ")+cure)
	}
	return strings.Join(reasons, "; ")
}

// withheldSolvers says which solvers a worker cannot run, or not on all its slots, and why.
func (s *state) withheldSolvers(w *worker) string {
	var notes []string
	for _, b := range s.buildsInUse() {
		if !w.group.capabilities.Commands {
			return "solvers need --allow-commands" + compose.AllowCommands(s.inForce.Config)
		}
		solver := b.solver
		fit := max(1, w.megabytes/max(1, solver.Megabytes))
		if need := needOf(w.group.capabilities, &solver.Command); need != "" {
			notes = append(notes, fmt.Sprintf("the solver %s needs %s", solver.Name, need))
		} else if w.megabytes > 0 && fit < w.slots()/solver.Threads {
			notes = append(notes, fmt.Sprintf("its memory allows the solver %s only %d at once, at %d MB a run", solver.Name, fit, solver.Megabytes))
		}
	}
	return strings.Join(notes, "; ")
}

// buildsInUse lists the solvers of the games in use.
func (s *state) buildsInUse() (builds []*solverBuild) {
	for _, game := range slices.Sorted(maps.Keys(s.gamesInUse)) {
		builds = append(builds, s.builds[game]...)
	}
	return builds
}
