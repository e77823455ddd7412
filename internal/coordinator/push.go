package coordinator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/search"
)

// A Push is a package on its way into a farm.
type Push struct {
	Package *plugin.Package
	// Contents are by hash. Those that the farm has may be left out.
	Contents map[string][]byte
	DryRun   bool
	// LeaveBehind goes ahead although the rules cannot load some problems.
	LeaveBehind bool
	// Force does so too, and takes an answer on which the judge fails for invalid.
	Force bool
}

// PushOf returns the push of a package with all of its contents.
func PushOf(ctx context.Context, p *plugin.Package, contents plugin.Contents) (push Push, err error) {
	push = Push{Package: p, Contents: map[string][]byte{}}
	for _, file := range p.Files {
		if push.Contents[file.Hash], err = contents(ctx, file.Hash); err != nil {
			break
		}
	}
	return push, err
}

// Pushed is the result of a Push.
type Pushed struct {
	// Game is as the push leaves it, or would.
	Game GameStatus `json:"game"`
	// Change is New, Unchanged, Updated, Revised for other rules, or Failed if
	// the push was refused for its problems' errors, and nothing has changed.
	Change Change `json:"change"`
	DryRun bool   `json:"dry_run"`
	// Problems are those that were judged again, or could not be.
	Problems []Rescored `json:"problems"`
	Warnings []string   `json:"warnings,omitempty"`
}

// Push puts a package in force. Its rules are first tried on every problem and
// kept answer, so until they have passed, a failure or the end of ctx changes nothing.
func (c *Coordinator) Push(ctx context.Context, push Push) (Pushed, error) {
	if err := c.adding.Acquire(ctx, 1); err != nil {
		return Pushed{}, err
	}
	defer c.adding.Release(1)
	a, err := c.prepare(ctx, push)
	if err != nil {
		return Pushed{}, err
	}
	result := Pushed{Change: a.change(), DryRun: push.DryRun, Warnings: a.warnings}
	result.Game = c.library.Load().with(a.name, a.record, a.rules).status(a.name)
	rehearsals, err := c.rehearse(ctx, a)
	if err != nil {
		return Pushed{}, err
	}
	if slices.ContainsFunc(rehearsals, push.stoppedBy) {
		result.Change = Failed
	} else if !push.DryRun {
		// From here on, a caller who gives up must not leave it half done.
		if err := c.commit(context.WithoutCancel(ctx), a, rehearsals); err != nil {
			return Pushed{}, fmt.Errorf("%w\nthe push is not complete, but no answer is lost; push again", err)
		}
	}
	result.Problems = []Rescored{}
	for _, r := range rehearsals {
		if r.revises || r.Error != "" {
			result.Problems = append(result.Problems, r.Rescored)
		}
	}
	return result, nil
}

func (p Push) stoppedBy(r *rehearsal) bool {
	return r.Error != "" && !r.excused && !p.Force && (r.unusable == nil || !p.LeaveBehind)
}

// An arrival is a package that has passed its checks.
type arrival struct {
	name string
	// before is zero for the game's first package.
	before, next packageRecord
	record       gameRecord
	contents     map[string][]byte
	// rules are nil if it has only solvers.
	rules    games.Game
	warnings []string
}

func (a *arrival) change() Change {
	switch {
	case a.before.Package == nil:
		return New
	case a.before.Package.Hash() == a.next.Package.Hash():
		return Unchanged
	case a.before.Info.Rules == a.next.Info.Rules:
		return Updated
	}
	return Revised
}

// prepare's errors are problemfile.ErrUnusable, unless ctx ends.
func (c *Coordinator) prepare(ctx context.Context, push Push) (_ *arrival, err error) {
	defer func() {
		if err != nil && ctx.Err() == nil {
			err = problemfile.Unusable("the package is refused", err)
		}
	}()
	p := push.Package
	library := c.library.Load()
	if err := c.admit(p); err != nil {
		return nil, err
	}
	a := &arrival{name: p.Manifest.Name, before: library.inForce(p.Manifest.Name), next: packageRecord{Package: p, Pushed: time.Now()}}
	if a.contents, err = c.newContents(p, push.Contents); err != nil {
		return nil, err
	}
	if p.Manifest.HasRules() {
		if a.rules, err = c.openRules(ctx, p, c.contentsWith(a.contents)); err != nil {
			return nil, err
		}
		a.next.Info = a.rules.Info()
		config, ignored := c.settings.Load().base.WithGames([]games.Info{a.next.Info})
		if config == nil {
			return nil, ignored
		}
		for _, fault := range lines(ignored) {
			a.warnings = append(a.warnings, "a setting is ignored: "+fault)
		}
	}
	if a.change() == Unchanged {
		a.next.Pushed = a.before.Pushed
	}
	a.record = library.records[a.name].with(a.next, c.shelvedRules(a.name)...)
	for _, solver := range p.Manifest.Solvers {
		if build := p.Build(solver); a.record.revoked(build) {
			a.warnings = append(a.warnings, fmt.Sprintf("the build %s of %s is revoked, so it gets no jobs; change it, or use revoke --undo", build, solver.Name))
		}
	}
	return a, nil
}

func (c *Coordinator) contentsWith(news map[string][]byte) plugin.Contents {
	return func(ctx context.Context, hash string) ([]byte, error) {
		if content, came := news[hash]; came {
			return content, nil
		}
		return c.content(ctx, hash)
	}
}

func (c *Coordinator) admit(p *plugin.Package) error {
	if p == nil {
		return errors.New("it is empty")
	}
	if err := p.Check(); err != nil {
		return err
	}
	m := p.Manifest
	library := c.library.Load()
	_, known := library.records[m.Name]
	switch {
	case m.HasRules() && library.compiled[m.Name]:
		return fmt.Errorf("the rules of %s are compiled in, and cannot be replaced; choose another name, or keep only the solvers", m.Name)
	case !m.HasRules() && library.isPushed(m.Name):
		return fmt.Errorf("it has only solvers, and would take away the rules of %s; add them to that game's own %s", m.Name, plugin.ManifestName)
	case !m.HasRules() && !library.compiled[m.Name]:
		return fmt.Errorf("it has only solvers, and no game %s is compiled in; correct the name, or give a judge or a module", m.Name)
	case !known && len(library.records) >= mostGames:
		return fmt.Errorf("a farm holds at most %d games; start another", mostGames)
	case m.RulesRunCommands() && !c.mayRun(p):
		return errors.New("its rules run commands; start the farm with --allow-commands, or with EVOFARM_ALLOW_COMMANDS=true")
	case len(m.Solvers) > 0 && c.only != "" && !c.mayRun(p):
		return errors.New("its solvers would run in this farm's own process; start that with --allow-commands")
	}
	for _, solver := range m.Solvers {
		if solver.Name == importStrategy || solver.Name == suggestStrategy || slices.Contains(search.Names(), solver.Name) {
			return fmt.Errorf("the solver %s has the name of a strategy; rename it", solver.Name)
		}
	}
	return nil
}

// commit stores the package first. If it is cut off after that, the next start
// or push brings the rest of the files under its rules.
func (c *Coordinator) commit(ctx context.Context, a *arrival, rehearsals []*rehearsal) error {
	if a.change() != Unchanged {
		if err := c.storeGame(ctx, a.name, a.record, a.contents); err != nil {
			return err
		}
		c.log.Info("a package was pushed", "game", a.name, "change", string(a.change()), "package", a.next.Package.Hash()[:12])
	}
	defer c.announce()
	c.install(a.name, a.record, a.rules)
	if err := c.followGames(ctx); err != nil {
		return err
	}
	for _, r := range rehearsals {
		if err := c.perform(ctx, r); err != nil {
			return err
		}
	}
	return c.sweepContents(ctx)
}

func lines(err error) []string {
	if err == nil {
		return nil
	}
	return strings.Split(err.Error(), "\n")
}
