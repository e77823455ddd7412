package problemfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/evofarm/evofarm/internal/text/pattern"
)

// ErrSeveralFit comes with ErrUnknownProblem, for a name that could mean more than one.
var ErrSeveralFit = errors.New("the name fits several problems")

// A Roster has the names of a farm's problems, by game.
type Roster map[string][]string

// A Matcher finds the problems that answers are named after.
type Matcher struct {
	games  Catalogue
	roster Roster
	// split caches the results of names.
	split map[string][]splitName
}

// Matcher prepares a roster for many files.
func (c Catalogue) Matcher(problems Roster) *Matcher {
	return &Matcher{games: c, roster: problems, split: map[string][]splitName{}}
}

// Of returns a Matcher for one game's problems.
func (m *Matcher) Of(game string) *Matcher {
	return &Matcher{games: m.games, roster: Roster{game: m.roster[game]}, split: m.split}
}

func (m *Matcher) names(game string) []splitName {
	if m.split[game] == nil {
		for _, name := range m.roster[game] {
			m.split[game] = append(m.split[game], split(name))
		}
	}
	return m.split[game]
}

// Exactly returns the problem whose name a file has, less its ending, as GAME/NAME.
// The ending of a game's answers decides between games, and letter case counts
// only between problems that differ in nothing else.
func (m *Matcher) Exactly(fileName string) (string, error) {
	return only(fileName, m.find(fileName, m.exact))
}

// Match is Exactly, but it also takes a name that can mean only one problem, and
// any file in a folder that is named after a problem. folderName may be empty.
func (m *Matcher) Match(folderName, fileName string) (string, error) {
	if found := m.find(fileName, m.exact); len(found) > 0 {
		return only(fileName, found)
	}
	byName := m.find(fileName, m.respelt, m.containedLiterally, m.contained)
	inFolder := func(r rule) rule {
		return func(game, _ string) []string { return r(game, norm.NFC.String(folderName)) }
	}
	byFolder := m.find(fileName, inFolder(m.exact), inFolder(m.respelt))
	both := slices.DeleteFunc(slices.Clone(byFolder), func(name string) bool { return !slices.Contains(byName, name) })
	switch {
	case len(both) > 0:
		return only(fileName, both)
	case len(byName)+len(byFolder) > 0:
		return only(fileName, slices.Concat(byFolder, byName))
	}
	return only(fileName, m.find(fileName, m.shortened))
}

// Resembles reports whether a file has a problem's name, apart from spelling and words such as "out".
func (m *Matcher) Resembles(fileName string) bool {
	return len(m.find(fileName, m.exact, m.respelt)) > 0
}

// only returns the one problem that was found.
func only(fileName string, found []string) (string, error) {
	const maxListed = 4
	stem := ProblemName(fileName)
	switch {
	case len(found) == 0:
		return "", fmt.Errorf("%w %q: if the file is an answer, name it after its problem", ErrUnknownProblem, stem)
	case len(found) == 1:
		return found[0], nil
	case len(found) > maxListed:
		found = append(found[:maxListed], "another")
	}
	return "", fmt.Errorf("%w %q: %w; say %s", ErrUnknownProblem, stem, ErrSeveralFit, strings.Join(found, " or "))
}

// A rule returns those of a game's problems that a file's name, less its ending, may mean.
type rule func(game, stem string) []string

// find returns the problems, as GAME/NAME, of the first rule that gives any.
func (m *Matcher) find(fileName string, rules ...rule) []string {
	for _, fitting := range rules {
		var byEnding, byName []string
		for _, game := range m.games.Infos() {
			if len(m.roster[game.Name]) == 0 {
				continue
			}
			stem, ended := answerStem(fileName, game)
			for _, name := range fitting(game.Name, stem) {
				byName = append(byName, game.Name+"/"+name)
				if ended {
					byEnding = append(byEnding, game.Name+"/"+name)
				}
			}
		}
		if len(byEnding) > 0 {
			return byEnding
		}
		if len(byName) > 0 {
			return byName
		}
	}
	return nil
}

func (m *Matcher) exact(game, stem string) []string { return namedAlike(m.roster[game], stem) }

func namedAlike(names []string, stem string) []string {
	if slices.Contains(names, stem) {
		return []string{stem}
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.EqualFold(name, stem) })
}

// respelt finds problem_07 for solution-7.
func (m *Matcher) respelt(game, stem string) []string {
	core := split(stem).core
	if len(core) == 0 {
		return nil
	}
	return m.where(game, func(problem splitName) bool { return slices.Equal(problem.core, core) })
}

// containedLiterally finds 0001, and not 0052, for 0001_52.
func (m *Matcher) containedLiterally(game, stem string) []string {
	return m.within(game, stem, func(name splitName) []string { return name.words })
}

// contained finds problem_07 for solution-7-alice.
func (m *Matcher) contained(game, stem string) []string {
	return m.within(game, stem, func(name splitName) []string { return name.coreWords })
}

// within finds the problems whose words are among a name's, but not as a part of another such problem's.
func (m *Matcher) within(game, stem string, words func(splitName) []string) (names []string) {
	given := words(split(stem))
	var found []splitName
	for _, problem := range m.names(game) {
		if len(words(problem)) > 0 && hasRun(given, words(problem)) {
			found = append(found, problem)
		}
	}
	if len(found) == 1 && followsOtherNumber(given, words(found[0])[0]) {
		return nil // 52_1 is more likely a try at a problem 52 that the farm lacks than an answer to 1.
	}
	for _, problem := range found {
		longer := func(other splitName) bool {
			return len(words(other)) > len(words(problem)) && hasRun(words(other), words(problem))
		}
		if !slices.ContainsFunc(found, longer) {
			names = append(names, problem.name)
		}
	}
	return names
}

// followsOtherNumber reports whether one of the words is a number, and not the first among them.
func followsOtherNumber(words []string, one string) bool {
	isNumber := func(w string) bool { return strings.Trim(w, "0123456789") == "" }
	return isNumber(one) && words[slices.IndexFunc(words, isNumber)] != one
}

// shortened finds a_example for a, and every problem for a bare "solution".
func (m *Matcher) shortened(game, stem string) []string {
	core := split(stem).core
	if len(core) == 0 && !NamedForAnswers(stem) {
		return nil
	}
	return m.where(game, func(problem splitName) bool { return hasRun(problem.core, core) })
}

func (m *Matcher) where(game string, fits func(splitName) bool) (names []string) {
	for _, problem := range m.names(game) {
		if fits(problem) {
			names = append(names, problem.name)
		}
	}
	return names
}

func hasRun(words, run []string) bool {
	for start := 0; start+len(run) <= len(words); start++ {
		if slices.Equal(words[start:start+len(run)], run) {
			return true
		}
	}
	return false
}

var (
	word  = pattern.Lazy(`[\pL\pM\pN]+`)
	token = pattern.Lazy(`[\pL\pM]+|\pN+`)
	// copyNumber is what a browser or a desktop adds to the name of a second copy.
	copyNumber = pattern.Lazy(` ?\(\d+\)$`)
)

// tokens are a name's runs of letters and of digits, in lower case.
func tokens(name string) []string { return token().FindAllString(strings.ToLower(name), -1) }

// A splitName is a name in the forms that the rules compare. For Input_Map07b-x, they are:
type splitName struct {
	name string
	// words: input, map07b, x. They keep pit2 from passing for pit.
	words []string
	// core: 7, b, x. It lacks leading zeros, and the words that only give a file's role.
	core []string
	// coreWords: 7b, x.
	coreWords []string
}

func split(name string) splitName {
	s := splitName{name: name, words: word().FindAllString(strings.ToLower(copyNumber().ReplaceAllString(name, "")), -1)}
	for _, w := range s.words {
		var kept []string
		for _, t := range tokens(w) {
			if !problemWord().MatchString(t) && !answerWord().MatchString(t) {
				kept = append(kept, strings.TrimLeft(t[:len(t)-1], "0")+t[len(t)-1:])
			}
		}
		if len(kept) > 0 {
			s.core = append(s.core, kept...)
			s.coreWords = append(s.coreWords, strings.Join(kept, ""))
		}
	}
	return s
}
