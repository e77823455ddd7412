package registry

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/known"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/wire"
)

// A State is the games and settings in force at one moment. It never changes.
type State struct {
	Farm records.Farm

	// Games has the compiled-in games, and then the pushed ones. One whose rules cannot run here is a stub.Game.
	Games problemfile.Catalogue
	// Records has what has been pushed or revoked, by game.
	Records map[string]records.Game
	// GamesVersion rises with every push, revocation and restored game.
	GamesVersion uint64
	compiled     problemfile.Catalogue
	// packageHashes are those of the packages in force, by game.
	packageHashes map[string]string
	// changedAt has GamesVersion as of each game's latest change.
	changedAt map[string]uint64

	// Config has the amendments too. base has only flags, variables and the file.
	Config, base *configs.Config
	// Amendments are the values from config set that are in force.
	Amendments []configs.Amendment
	// ignored has the values that a pushed game refuses.
	ignored []string
	// refused is why the config file's latest version is not in force.
	refused string
	// changes are the latest of the settings, oldest first. changeCount counts those since Open.
	changes        []records.SettingsChange
	changeCount    int
	changesUnsaved bool
	// lastRun has the settings with which the farm last ran, until Reconfigure has compared them.
	lastRun *records.ChangeLog

	// Known has the best known scores. KnownVersion rises when they are replaced.
	Known        known.Scores
	KnownVersion uint64
}

// IsCompiled reports whether a game is compiled in.
func (s *State) IsCompiled(game string) bool {
	_, err := s.compiled.Game(game)
	return err == nil
}

// GameVersion rises with every push, revocation and restore of one game.
func (s *State) GameVersion(game string) uint64 { return s.changedAt[game] }

// InForce is zero for a game with no package, or with one for another kind of
// program: it has rules for a compiled-in game, or only solvers for none.
func (s *State) InForce(game string) records.Package {
	kept := s.Records[game].Packages
	if len(kept) == 0 || kept[len(kept)-1].Package.Manifest.HasRules() == s.IsCompiled(game) {
		return records.Package{}
	}
	return kept[len(kept)-1]
}

// Package returns a game's package in force, or nil.
func (s *State) Package(game string) *plugin.Package { return s.InForce(game).Package }

// PackageHash is the hash of Package, or "" if there is none.
func (s *State) PackageHash(game string) string { return s.packageHashes[game] }

// PushedRules returns the package that defines a game, or nil if the game is compiled in.
func (s *State) PushedRules(game string) *plugin.Package {
	if p := s.Package(game); p != nil && p.Manifest.HasRules() {
		return p
	}
	return nil
}

// FindPackage returns any kept package by its hash, or nil.
func (s *State) FindPackage(hash string) *plugin.Package {
	for _, record := range s.Records {
		for _, kept := range slices.Backward(record.Packages) {
			if kept.Package.Hash() == hash {
				return kept.Package
			}
		}
	}
	return nil
}

// FindBuild returns the latest kept package that has a build, and the solver. The build is
// the start of its ID, or a solver's name for the one in force.
func (s *State) FindBuild(game, build string) (*plugin.Package, plugin.Solver, error) {
	var kept []string
	for i, record := range slices.Backward(s.Records[game].Packages) {
		p := record.Package
		for _, solver := range p.Manifest.Solvers {
			id := p.Build(solver)
			inForce := i == len(s.Records[game].Packages)-1
			if inForce && solver.Name == build || len(build) >= minBuildDigits && strings.HasPrefix(id, build) {
				return p, solver, nil
			}
			if described := solver.Name + " " + id; !slices.Contains(kept, described) {
				kept = append(kept, described)
			}
		}
	}
	if len(kept) == 0 {
		return nil, plugin.Solver{}, fmt.Errorf("the game %s has no solver; send one with game push", game)
	}
	return nil, plugin.Solver{}, fmt.Errorf("%.60q is not a solver of %s, and not a build from its last %d pushes; there are: %s", build, game, keptPackages, strings.Join(kept, ", "))
}

// minBuildDigits keeps a short word from being taken for the start of a build's ID.
const minBuildDigits = 4

// HasOtherRules reports whether a push has replaced the rules under which a file was loaded.
func (s *State) HasOtherRules(loaded games.Info) bool {
	return s.PushedRules(loaded.Name) != nil && s.InForce(loaded.Name).Info.Rules != loaded.Rules
}

// IsRevoked reports whether an answer is revoked, singly or with the solver build that found it.
func (s *State) IsRevoked(ref wire.Ref, hash, build string) bool {
	game := s.Records[ref.Game]
	return game.BuildIsRevoked(build) || slices.Contains(game.Revoked, records.AnswerID{Name: ref.Name, Part: ref.Part, Hash: hash})
}

// Tuning is the settings of the search on one file.
func (s *State) Tuning(key records.FileKey) configs.Tuning {
	return s.Config.Tuning(key.Game, key.Name)
}

// CheckStrategy refuses a setting that names neither a strategy nor a solver in force.
func (s *State) CheckStrategy(setting string) error {
	names := search.Names()
	for _, game := range s.Games.Infos() {
		if pushed := s.Package(game.Name); pushed != nil {
			for _, solver := range pushed.Manifest.Solvers {
				names = append(names, solver.Name)
			}
		}
	}
	if slices.Contains(names, setting) {
		return nil
	}
	return fmt.Errorf("strategy: %q is not one of %s; correct it, or push its solver", setting, strings.Join(names, ", "))
}

// setGame gives a new state a game's record and, unless they are nil, its rules.
func (s *State) setGame(name string, record records.Game, rules games.Game) {
	s.Records = maps.Collect(maps.All(s.Records))
	s.Records[name] = record
	if rules != nil {
		s.Games = s.Games.With(rules)
	}
	s.packageHashes = maps.Collect(maps.All(s.packageHashes))
	if p := s.Package(name); p != nil {
		s.packageHashes[name] = p.Hash()
	}
	s.GamesVersion++
	s.changedAt = maps.Collect(maps.All(s.changedAt))
	s.changedAt[name] = s.GamesVersion
}

// configure gives a new state a config, with the keys of the pushed games, and amendments above that.
func (s *State) configure(base *configs.Config, amendments []configs.Amendment) {
	var solvers []configs.Solver
	for _, game := range s.Games.Infos() {
		if pushed := s.Package(game.Name); pushed != nil {
			solvers = append(solvers, pushed.Manifest.ConfigSolvers()...)
		}
	}
	extended, refusals := base.WithGames(s.Games[len(s.compiled):].Infos(), solvers...)
	s.base = cmp.Or(extended, base)
	s.ignored = lines(refusals)
	s.amend(amendments)
}

func (s *State) amend(amendments []configs.Amendment) {
	s.Config, s.Amendments = s.base.Amend(amendments)
}

func lines(err error) []string {
	if err == nil {
		return nil
	}
	return strings.Split(err.Error(), "\n")
}
