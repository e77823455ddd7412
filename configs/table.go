package configs

import (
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

// A table finds the keys of a schema by name.
type table struct {
	keys       []key
	byName     map[string]*key
	byVariable map[string]*key
	// names are those of the keys, and sections those of the groups they are in.
	names, sections []string
	schema          Schema
}

func newTable(schema Schema) *table {
	t := &table{
		keys:       fixedKeys(schema),
		byName:     map[string]*key{},
		byVariable: map[string]*key{},
		sections:   []string{gamesSection},
		schema:     schema,
	}
	for _, game := range schema.Games {
		t.keys = append(t.keys, gameKeys(game)...)
		t.sections = append(t.sections, gamesSection+"."+game.Name)
	}
	for i := range t.keys {
		k := &t.keys[i]
		t.byName[k.name], t.byVariable[variableName(k.name)] = k, k
		t.names = append(t.names, k.name)
		if dot := strings.LastIndex(k.name, "."); dot >= 0 && !t.isSection(k.name[:dot]) {
			t.sections = append(t.sections, k.name[:dot])
		}
	}
	return t
}

func (t *table) isSection(name string) bool {
	return slices.Contains(t.sections, name)
}

// lacksGame reports whether a name is within a game that is not compiled in.
func (t *table) lacksGame(name string) bool {
	game := gameOf(name)
	return game != "" && !slices.Contains(t.gameNames(), game)
}

func (t *table) gameNames() []string {
	names := make([]string, len(t.schema.Games))
	for i, game := range t.schema.Games {
		names[i] = game.Name
	}
	return names
}

// unknown explains why a name is no key. Further names that are valid where it
// was found may be given.
func (t *table) unknown(name string, further ...string) error {
	if t.isSection(name) {
		inside := slices.IndexFunc(t.names, func(key string) bool { return strings.HasPrefix(key, name+".") })
		if inside < 0 {
			return fmt.Errorf("%s has no keys; remove it", name)
		}
		return fmt.Errorf("is a section, not a key; set a key inside it, such as %s", t.names[inside])
	}
	candidates := slices.Concat(t.names, further)
	if game := gameOf(name); game != "" {
		// A slip within a game that has keys is never cured by another game's.
		if own := slices.DeleteFunc(slices.Clone(candidates), func(key string) bool { return gameOf(key) != game }); len(own) > 0 {
			candidates = own
		}
	}
	closest := nearest(name, ".", candidates)
	if t.lacksGame(name) {
		return fmt.Errorf("unknown game (this program has: %s); did you mean %s?", strings.Join(t.gameNames(), ", "), closest)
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

// nearest finds the candidate that was most likely meant. Leaving out a key's
// sections counts as less than any slip of the fingers.
func nearest(name, separator string, candidates []string) string {
	name = clip(name)
	best, least := "", math.MaxInt
	for _, candidate := range candidates {
		if strings.HasSuffix(candidate, separator+name) {
			return candidate
		}
		if distance := levenshtein.ComputeDistance(name, candidate); distance < least {
			best = candidate
			least = distance
		}
	}
	return best
}
