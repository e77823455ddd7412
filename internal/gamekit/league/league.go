// Package league makes problems of any games.Competitive: a bot is to be tuned
// against some opponents, and the answer is its parameter file.
package league

import (
	"bytes"
	"math"
	"regexp"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/jsonfield"
)

// A Game is one whose bots can be tuned.
type Game interface {
	Info() games.Info
	games.Competitive
}

// Info describes a game whose problems are all leagues. Its score is the mean
// games.Standing.Merit in per cent, so rules must rise when a bot's play changes.
func Info(name string, rules int) games.Info {
	return games.Info{Name: name, Rules: rules, Direction: games.Maximise, Decimals: 2, AnswerEnding: ".params.json"}
}

// fullScore is 100.00.
const fullScore = 100_00

// Recognise reports whether a file is meant to be a league of the game.
func Recognise(game Game, file games.File) bool {
	text := games.PlainText(file.Data)
	if !bytes.Contains(text, []byte(`"tune"`)) {
		return false
	}
	// It takes a name that is nearly right, so that Load can say what is wrong.
	return regexp.MustCompile(`(?i)"game"\s*:\s*"\W*` + regexp.QuoteMeta(game.Info().Name) + `\W*"`).Match(text)
}

const (
	defaultMatches = 100
	maxMatches     = 100_000
	maxOpponents   = 100
	maxChoices     = 100
)

// Load reads a league. It is games.Tunable.
func Load(game Game, file games.File) (games.Problem, error) {
	sport := game.Sport()
	document := jsonfield.Read(file.Data)
	top := document.ObjectOf("game", "about", "tune", "opponents", "seats", "conditions", "matches")
	top("game").OneOf(game.Info().Name)
	p := &problem{game: game, roles: len(sport.Roles) > 0, bot: readBot(top("tune"), sport), matches: defaultMatches}
	if len(p.bot.Parameters) == 0 {
		top("tune").Refuse("has no parameters; choose another bot")
	}

	p.opponents = []games.Player{atDefaults(p.bot)}
	if opponents := top("opponents"); opponents.Present() {
		p.opponents = nil
		for _, opponent := range opponents.List(1, maxOpponents) {
			p.opponents = append(p.opponents, readOpponent(opponent, game))
		}
	}
	p.seats = readChoices(top("seats"), games.Condition{Default: sport.FewestSeats, Min: sport.FewestSeats, Max: sport.MostSeats})
	p.conditions = readConditions(top("conditions"), sport.Conditions)
	if matches := top("matches"); matches.Present() {
		p.matches = int(matches.Whole(1, maxMatches))
	}
	return p, document.Err()
}

// readOpponent takes a bot's name, or the content of a parameter file.
func readOpponent(f jsonfield.Field, game Game) games.Player {
	if f.IsText() {
		return atDefaults(readBot(f, game.Sport()))
	}
	return readPlayer(f, game)
}

func readConditions(f jsonfield.Field, conditions []games.Condition) [][]int {
	find := optionalObject(f, namesOf(conditions, func(c games.Condition) string { return c.Name }))
	choices := make([][]int, len(conditions))
	for i, condition := range conditions {
		choices[i] = readChoices(find(condition.Name), condition)
	}
	return choices
}

// readChoices takes one number, or a list from which each match draws.
func readChoices(f jsonfield.Field, allowed games.Condition) []int {
	if !f.Present() {
		return []int{allowed.Default}
	}
	items := []jsonfield.Field{f}
	if f.IsList() {
		items = f.List(1, maxChoices)
	}
	var choices []int
	for _, item := range items {
		choices = append(choices, int(item.Whole(int64(allowed.Min), int64(allowed.Max))))
	}
	return choices
}

// optionalObject takes a missing object for an empty one.
func optionalObject(f jsonfield.Field, names []string) func(name string) jsonfield.Field {
	if !f.Present() {
		return func(string) jsonfield.Field { return f }
	}
	return f.ObjectOf(names...)
}

func namesOf[T any](items []T, name func(T) string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return names
}

func scoreOf(merit float64) int64 { return int64(math.Round(merit * fullScore)) }
