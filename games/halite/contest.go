package halite

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/arguments"
	"github.com/evofarm/evofarm/internal/gamekit/league"
)

// strongestBot plays unless another is named.
const strongestBot = "planner"

const contestHelp = `Plays one game as a bot for the official Halite engine, on standard input and output.

BOT is a parameter file, as "evofarm solve" writes them, or the name of a
built-in bot: %s (default %s).

Usage:
  evofarm contest halite [BOT]

Examples:
  halite -d "30 30" "evofarm contest halite" "evofarm contest halite field.params.json"
`

// Enter writes only the protocol, because the official engine also reads standard
// error.
func (g game) Enter(ctx context.Context, entry games.Entry) error {
	choice := strongestBot
	flags := arguments.NewContest("halite", fmt.Sprintf(contestHelp, g.botNames(), strongestBot))
	over, err := flags.Read(entry, func(bots []string) error {
		if len(bots) > 1 {
			return fmt.Errorf("unexpected argument %q: name one bot", bots[1])
		}
		if len(bots) == 1 {
			choice = bots[0]
		}
		return nil
	})
	if over {
		return err
	}
	player, err := g.readChoice(choice)
	if err != nil {
		return err
	}
	// A blocked read cannot be cancelled, so this goroutine stays until the input or the
	// process ends.
	done := make(chan error, 1)
	go func() { done <- playEntry(player, entry.Stdin, entry.Stdout) }()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		return err
	}
}

func (g game) botNames() string { return strings.Join(league.BotNames(g.Sport()), ", ") }

func (g game) readChoice(choice string) (games.Player, error) {
	if player, ok := league.BuiltIn(g, choice); ok {
		return player, nil
	}
	data, err := os.ReadFile(choice)
	if err != nil {
		return games.Player{}, fmt.Errorf("%q is neither a built-in bot (%s) nor a parameter file: %w", choice, g.botNames(), err)
	}
	player, err := league.ReadPlayer(g, data)
	if err != nil {
		return player, fmt.Errorf("%s: %w", choice, err)
	}
	return player, nil
}

// playEntry plays until the input ends, which is the only sign that a game is over.
func playEntry(player games.Player, in io.Reader, out io.Writer) error {
	kind, err := findBot(player.Bot)
	if err != nil {
		return err
	}
	lines := newEngineLines(in)
	w, me, err := lines.greeting()
	if err != nil {
		return err
	}
	bot := kind.newBot(player.Values, w, me, 0)
	orders := make([]order, w.size())
	for reply := []byte("evofarm " + player.Bot + "\n"); ; w.turn++ {
		if _, err := out.Write(reply); err != nil {
			return err
		}
		if err := lines.read("a map", func(line []byte) error { return readMap(line, w) }); errors.Is(err, errNoLine) {
			return nil
		} else if err != nil {
			return err
		}
		clear(orders)
		bot.move(w, orders)
		reply = appendOrders(reply[:0], w, me, orders)
	}
}

// engineLines reads what the engine sends. After its first error it reads no more.
type engineLines struct {
	scanner *bufio.Scanner
	count   int
	err     error
}

var errNoLine = errors.New("the input has ended")

func newEngineLines(in io.Reader) *engineLines {
	const maxLineLength = 16 * maxSide * maxSide
	scanner := bufio.NewScanner(in)
	scanner.Buffer(nil, maxLineLength)
	return &engineLines{scanner: scanner}
}

func (l *engineLines) read(what string, parse func(line []byte) error) error {
	if l.err != nil {
		return l.err
	}
	l.count++
	if l.scanner.Scan() {
		l.err = parse(bytes.TrimSpace(l.scanner.Bytes()))
	} else {
		l.err = cmp.Or(l.scanner.Err(), errNoLine)
	}
	if l.err != nil {
		l.err = fmt.Errorf("standard input: line %d should be %s: %w", l.count, what, l.err)
	}
	return l.err
}

func (l *engineLines) greeting() (w *world, me tag, err error) {
	readNumbers := func(what string, parse func(words *numberReader)) {
		_ = l.read(what, func(line []byte) error {
			words := numberReader{rest: line}
			parse(&words)
			return words.end()
		})
	}
	w = &world{}
	readNumbers("the bot's tag", func(words *numberReader) { me = tag(words.next(1, maxPlayers)) })
	readNumbers("the width and height", func(words *numberReader) { w.grid = newGrid(words.next(1, maxSide), words.next(1, maxSide)) })
	w.players = int(me)
	w.production = make([]uint8, w.size())
	w.sites = make([]site, w.size())
	readNumbers("the productions", func(words *numberReader) {
		for c := range w.production {
			w.production[c] = uint8(words.next(0, maxStrength))
		}
	})
	return w, me, l.read("a map", func(line []byte) error { return readMap(line, w) })
}
