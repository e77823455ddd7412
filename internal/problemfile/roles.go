package problemfile

import (
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/text/pattern"
)

// These match the words with which people name files and folders for their role.
var (
	problemWord = pattern.Lazy(`(?i)^(in|(input|problem|instance|task|case|test|testcase|map)s?)$`)
	answerWord  = pattern.Lazy(`(?i)^(out|ans|sol|sub|(output|answer|solution|submission|result|best)s?)$`)
)

// commonEnding matches the endings that say nothing of a file's role.
var commonEnding = pattern.Lazy(`(?i)\.(txt|json|csv)$`)

// NamedForProblems reports whether a folder has a name such as in or problems.
func NamedForProblems(folderName string) bool { return problemWord().MatchString(folderName) }

// NamedForAnswers reports whether a file's or folder's name has a word such as out or solution.
func NamedForAnswers(name string) bool {
	return slices.ContainsFunc(tokens(name), answerWord().MatchString)
}

// Recognises reports whether any game takes a file for a problem.
func (c Catalogue) Recognises(file games.File) bool {
	return slices.ContainsFunc(c, func(game games.Game) bool { return recognises(game, file) })
}

// IsProblem tells a file that is meant as a problem from one that may be an
// answer. A lenient judge would find some moves even in a problem's own text.
// It is only a guess for a file that MayBeEither.
func (c Catalogue) IsProblem(file games.File) bool {
	if slices.ContainsFunc(c, func(game games.Game) bool { return hasOwnEnding(file.Name, game.Info()) }) {
		return false
	}
	return slices.ContainsFunc(c, func(game games.Game) bool {
		return ClaimsAnswerName(game, file) || !SharesEnding(file.Name, game.Info()) && recognises(game, file)
	})
}

// ClaimsAnswerName reports whether a game takes a file with its answers' ending for a
// problem. It is false for a game that takes an empty file with no ending too.
func ClaimsAnswerName(game games.Game, file games.File) bool {
	return SharesEnding(file.Name, game.Info()) && recognises(game, file) && !recognises(game, games.File{Name: ProblemName(file.Name)})
}

// hasOwnEnding reports whether a file has the ending of a game's answers, and that is more than .txt or the like.
func hasOwnEnding(fileName string, game games.Info) bool {
	_, ended := answerStem(fileName, game)
	return ended && (!SharesEnding(fileName, game) || !commonEnding().MatchString(fileName))
}

// MayBeEither reports whether a game takes a file for a problem only for its
// name, which an answer may have too, as with in/1.txt and out/1.txt.
func (c Catalogue) MayBeEither(fileName string) bool {
	return slices.ContainsFunc(c, func(game games.Game) bool {
		empty := games.File{Name: fileName}
		if _, ended := answerStem(fileName, game.Info()); ended {
			return ClaimsAnswerName(game, empty)
		}
		return commonEnding().MatchString(fileName) && recognises(game, empty)
	})
}
