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
func CheckName(fileName string) error {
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
	default:
		return nil
	}
	return Unusable(fileName, errors.New(cause+"; rename the file"))
}

// CheckFile is CheckName for a file of a game. The file may have the name of its
// own answer only if the game ClaimsAnswerName.
func CheckFile(file games.File, game games.Game) error {
	if err := CheckName(file.Name); err != nil {
		return err
	}
	if SharesEnding(file.Name, game.Info()) && !ClaimsAnswerName(game, file) {
		return Unusable(file.Name, errors.New("it is named like an answer, and the game does not recognise it as a problem; rename the file"))
	}
	return nil
}

// SharesEnding reports whether a problem file's answer has that file's name.
func SharesEnding(fileName string, game games.Info) bool {
	return strings.EqualFold(path.Ext(fileName), game.AnswerEnding)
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
