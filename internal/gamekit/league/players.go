package league

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/jsonfield"
)

func atDefaults(bot games.Bot) games.Player {
	return games.Player{Name: bot.Name, Bot: bot.Name, Values: games.Defaults(bot.Parameters)}
}

// BuiltIn returns the bot of some name at its defaults, if the game has one.
func BuiltIn(game Game, name string) (player games.Player, ok bool) {
	bots := game.Sport().Bots
	if i := slices.IndexFunc(bots, func(bot games.Bot) bool { return bot.Name == name }); i >= 0 {
		return atDefaults(bots[i]), true
	}
	return player, false
}

// BotNames lists the built-in bots.
func BotNames(sport games.Sport) []string {
	return namesOf(sport.Bots, func(bot games.Bot) string { return bot.Name })
}

// ReadPlayer reads a parameter file. A parameter that it leaves out has its default.
func ReadPlayer(game Game, data []byte) (games.Player, error) {
	document := jsonfield.Read(data)
	if document.Object()("tune").Present() {
		document.Refuse("is a problem, not a parameter file; solve makes a parameter file from it")
	}
	player := readPlayer(document, game)
	return player, document.Err()
}

func readPlayer(f jsonfield.Field, game Game) games.Player {
	fields := f.ObjectOf("game", "about", "bot", "parameters")
	if name := fields("game"); name.Present() {
		name.OneOf(game.Info().Name)
	}
	bot := readBot(fields("bot"), game.Sport())
	player := atDefaults(bot)
	find := optionalObject(fields("parameters"), namesOf(bot.Parameters, func(p games.Parameter) string { return p.Name }))
	for i, parameter := range bot.Parameters {
		switch given := find(parameter.Name); {
		case !given.Present():
		case parameter.Whole:
			player.Values[i] = float64(given.Whole(int64(parameter.Min), int64(parameter.Max)))
		default:
			player.Values[i] = given.Number(parameter.Min, parameter.Max)
		}
	}
	return player
}

func readBot(f jsonfield.Field, sport games.Sport) games.Bot {
	return sport.Bots[f.OneOf(BotNames(sport)...)]
}

// parameterFile writes values in the bot's own order, one to a line. They read
// back exactly. The contract's names need no escapes.
func parameterFile(game string, bot games.Bot, values []float64) []byte {
	lines := make([]string, len(values))
	for i, parameter := range bot.Parameters {
		lines[i] = fmt.Sprintf("\n    %q: %s", parameter.Name, strconv.FormatFloat(parameter.Nearest(values[i]), 'f', -1, 64))
	}
	return fmt.Appendf(nil, "{\n  \"game\": %q,\n  \"bot\": %q,\n  \"parameters\": {%s\n  }\n}\n", game, bot.Name, strings.Join(lines, ","))
}
