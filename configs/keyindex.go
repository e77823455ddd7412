package configs

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	gamesSection   = "games"
	problemsKey    = "problems"
	matchKey       = "match"
	knownKey       = "known"
	knownColumnKey = "known_column"
	variablePrefix = "EVOFARM_"
)

// A keyIndex finds the keys of a schema by name.
type keyIndex struct {
	keys       []key
	byName     map[string]*key
	byVariable map[string]*key
	// names are those of the keys, and sections those of the groups they are in.
	names, sections []string
	schema          Schema
}

func newKeyIndex(schema Schema) *keyIndex {
	x := &keyIndex{
		keys:       fixedKeys(schema),
		byName:     map[string]*key{},
		byVariable: map[string]*key{},
		sections:   []string{gamesSection},
		schema:     schema,
	}
	for _, game := range schema.Games {
		x.keys = append(x.keys, gameKeys(game)...)
		x.sections = append(x.sections, gamesSection+"."+game.Name)
	}
	for _, solver := range schema.Solvers {
		x.keys = append(x.keys, solver.keys()...)
	}
	for i := range x.keys {
		k := &x.keys[i]
		x.byName[k.name], x.byVariable[variableName(k.name)] = k, k
		x.names = append(x.names, k.name)
		if dot := strings.LastIndex(k.name, "."); dot >= 0 && !x.isSection(k.name[:dot]) {
			x.sections = append(x.sections, k.name[:dot])
		}
	}
	return x
}

func (x *keyIndex) isSection(name string) bool {
	return slices.Contains(x.sections, name)
}

// lacksGame reports whether a name is within a game that is not compiled in.
func (x *keyIndex) lacksGame(name string) bool {
	game := gameOf(name)
	return game != "" && !slices.Contains(x.gameNames(), game)
}

func (x *keyIndex) gameNames() []string {
	names := make([]string, len(x.schema.Games))
	for i, game := range x.schema.Games {
		names[i] = game.Name
	}
	return names
}

// unknown explains why a name is no key. Further names that are valid where it
// was found may be given.
func (x *keyIndex) unknown(name string, further ...string) error {
	if x.isSection(name) {
		inside := slices.IndexFunc(x.names, func(key string) bool { return strings.HasPrefix(key, name+".") })
		if inside < 0 {
			return fmt.Errorf("%s has no keys; remove it", name)
		}
		return fmt.Errorf("is a section, not a key; set a key inside it, such as %s", x.names[inside])
	}
	candidates := slices.Concat(x.names, further)
	if game := gameOf(name); game != "" {
		// For a key of a known game, suggest only keys of that game.
		if own := slices.DeleteFunc(slices.Clone(candidates), func(key string) bool { return gameOf(key) != game }); len(own) > 0 {
			candidates = own
		}
	}
	closest := nearest(name, ".", candidates)
	if x.lacksGame(name) {
		return fmt.Errorf("unknown game (this program has: %s); did you mean %s?", strings.Join(x.gameNames(), ", "), closest)
	}
	if x.lackedSolver(name) != "" {
		if strings.Contains(closest, ".solvers.") {
			return fmt.Errorf("unknown solver; did you mean %s?", closest)
		}
		return errors.New("unknown solver; push its folder first, or give that with --game")
	}
	return fmt.Errorf("unknown key; did you mean %s?", closest)
}

// gameOf gives the game that a key belongs to, or "".
func gameOf(name string) string {
	rest, ok := strings.CutPrefix(name, gamesSection+".")
	if !ok {
		return ""
	}
	game, _, _ := strings.Cut(rest, ".")
	return game
}

func variableName(key string) string {
	return variablePrefix + strings.ToUpper(strings.ReplaceAll(key, ".", "_"))
}

// nearest finds the candidate that was most likely meant. A name that only lacks its sections
// is preferred to any misspelling.
func nearest(name, separator string, candidates []string) string {
	name = clip(name)
	best := ""
	minDistance := math.MaxInt
	for _, candidate := range candidates {
		if strings.HasSuffix(candidate, separator+name) {
			return candidate
		}
		if distance := levenshtein.ComputeDistance(name, candidate); distance < minDistance {
			best = candidate
			minDistance = distance
		}
	}
	return best
}
