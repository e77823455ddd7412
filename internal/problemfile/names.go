package problemfile

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/evofarm/evofarm/games"
)

// ProblemName is a file's name without its ending. Accents are composed, since
// macOS and Linux spell them differently.
func ProblemName(fileName string) string {
	return norm.NFC.String(strings.TrimSuffix(fileName, path.Ext(fileName)))
}

// maxFileNameLength leaves room for an answer's ending within the usual 255 bytes.
const maxFileNameLength = 200

// CheckName refuses a problem file whose answer could not be saved safely under its name.
func CheckName(fileName string, game games.Info) error {
	name := ProblemName(fileName)
	var cause string
	switch {
	case !utf8.ValidString(fileName) || strings.ContainsFunc(fileName, unicode.IsControl):
		return Unusable(fmt.Sprintf("%q", fileName), errors.New("the name is not printable UTF-8; rename the file"))
	case strings.ContainsAny(fileName, `/\`):
		cause = "the name has a slash in it"
	case strings.Trim(name, ". ") == "":
		cause = "the name has nothing before its ending"
	case len(fileName) > maxFileNameLength:
		cause = fmt.Sprintf("the name is longer than %d bytes", maxFileNameLength)
	case strings.EqualFold(name+game.AnswerEnding, norm.NFC.String(fileName)):
		cause = "its answer would have the same name"
	default:
		return nil
	}
	return Unusable(fileName, errors.New(cause+"; rename the file"))
}

// answerStem cuts a game's ending from a file's name. It may be in any case, and
// be followed by the .txt that Notepad adds.
func answerStem(fileName string, game games.Info) (stem string, ended bool) {
	fileName = norm.NFC.String(fileName)
	for _, ending := range []string{game.AnswerEnding, game.AnswerEnding + ".txt"} {
		if start := len(fileName) - len(ending); start >= 0 && strings.EqualFold(fileName[start:], ending) {
			return fileName[:start], true
		}
	}
	return ProblemName(fileName), false
}

// NamedAsAnswer reports whether a file has the ending of any game's answers.
func (c Catalogue) NamedAsAnswer(fileName string) bool {
	return slices.ContainsFunc(c, func(game games.Game) bool {
		_, ended := answerStem(fileName, game.Info())
		return ended
	})
}

// IsProblem tells a file that is meant as a problem from one that may be an
// answer. A lenient judge would find some moves even in a problem's own text.
func (c Catalogue) IsProblem(file games.File) bool {
	return !c.NamedAsAnswer(file.Name) && slices.ContainsFunc(c, func(game games.Game) bool { return recognises(game, file) })
}

// A Roster has the names of a farm's problems, by game.
type Roster map[string][]string

// AnsweredBy returns the problem that a file is named after, as GAME/NAME. The
// ending of a game's answers decides between games, and letter case counts only
// between problems that differ in nothing else.
func (c Catalogue) AnsweredBy(fileName string, problems Roster) (string, error) {
	var byEnding, byName []string
	for _, game := range c.Infos() {
		stem, ended := answerStem(fileName, game)
		for _, name := range namedAlike(problems[game.Name], stem) {
			byName = append(byName, game.Name+"/"+name)
			if ended {
				byEnding = append(byEnding, game.Name+"/"+name)
			}
		}
	}
	if len(byEnding) > 0 {
		byName = byEnding
	}
	switch stem := ProblemName(fileName); len(byName) {
	case 0:
		return "", fmt.Errorf("%w %q: if the file is an answer, name it after its problem%s", ErrUnknownProblem, stem, c.suggest(stem, problems))
	case 1:
		return byName[0], nil
	default:
		return "", fmt.Errorf("%w %q: say %s", ErrUnknownProblem, stem, strings.Join(byName, " or "))
	}
}

// suggest names the answer file for a problem whose name has an ending, as when quarry.map.txt
// was added as quarry.map.
func (c Catalogue) suggest(stem string, problems Roster) string {
	for _, game := range c.Infos() {
		for _, name := range problems[game.Name] {
			if strings.EqualFold(ProblemName(name), stem) {
				return ", as in " + name + game.AnswerEnding
			}
		}
	}
	return ""
}

func namedAlike(names []string, stem string) []string {
	if slices.Contains(names, stem) {
		return []string{stem}
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.EqualFold(name, stem) })
}
