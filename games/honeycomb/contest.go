package honeycomb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/arguments"
)

const contestHelp = `Behaves as an entry to the ICFP Contest 2015: solves every seed of the problems,
and prints one list of solutions. An interrupt prints those found so far.

Usage:
  evofarm contest honeycomb -f FILE [flags] > SOLUTIONS

Examples:
  evofarm contest honeycomb -f examples/honeycomb/skep.json -t 10 -p 'ei!'

Flags:
  -f FILE        a problem; may be repeated
  -t SECONDS     the time limit for all of them together (default: 10 for each)
  -m MEGABYTES   the memory limit (default: none)
  -c CORES       how many cores to use (default: all)
  -p PHRASE      a phrase of power; may be repeated (default: none)
`

const (
	timePerFile = 10 * time.Second
	largestFile = 64 << 20
)

func (game) Enter(ctx context.Context, entry games.Entry) error {
	task, paths, over, err := readContestFlags(entry)
	if over {
		return err
	}
	var puzzles []*puzzle
	for i, path := range paths {
		data, p, err := readPuzzle(path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		// Warnings go by this name. Files may share their own, and their id.
		name := fmt.Sprintf("file %d (problem %d)", i+1, p.id)
		task.Files = append(task.Files, games.File{Name: name, Data: data})
		puzzles = append(puzzles, p)
	}
	submissions, err := entry.Solve(ctx, task)
	return errors.Join(err, printEntries(entry.Stdout, puzzles, submissions))
}

func readPuzzle(path string) ([]byte, *puzzle, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, errors.Unwrap(err)
	}
	data, err := io.ReadAll(io.LimitReader(file, largestFile+1))
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, nil, err
	}
	if len(data) > largestFile {
		return nil, nil, fmt.Errorf("it is over the limit of %d MB", largestFile>>20)
	}
	p, err := parsePuzzle(data)
	return data, p, err
}

// printEntries has an entry for every seed, solved or not.
func printEntries(out io.Writer, puzzles []*puzzle, submissions [][]byte) error {
	var all []entry
	for i, p := range puzzles {
		var solved []entry
		if i < len(submissions) && submissions[i] != nil {
			var err error
			if solved, err = readEntries(submissions[i]); err != nil {
				return err
			}
		}
		for _, seed := range p.distinctSeeds() {
			e := entry{ProblemID: p.id, Seed: seed}
			if len(solved) > 0 && solved[0].Seed == seed {
				e = solved[0]
				solved = solved[1:]
			}
			if e.Solution == "" {
				e.Solution = p.straightDown(seed)
			}
			all = append(all, e)
		}
	}
	list, err := writeEntries(all)
	if err == nil {
		_, err = out.Write(list)
	}
	return err
}

// straightDown is the solution for a seed that the search has not reached. It
// scores little, but takes next to no time.
func (p *puzzle) straightDown(seed uint32) string {
	const longest = 2 * longestSide
	game := &problem{puzzle: p, seed: seed}
	game.source = sync.OnceValue(game.deal)
	var solution []byte
	for h := game.newHive(); len(solution) < longest; {
		char := "la"[h.falling.pivot.y&1]
		if h.play(char) != nil {
			break // The game is over.
		}
		solution = append(solution, char)
	}
	return string(solution)
}

// readContestFlags tells whether the entry is over, as arguments.Contest does.
func readContestFlags(entry games.Entry) (task games.Task, paths []string, over bool, err error) {
	flags := arguments.NewContest("honeycomb", contestHelp)
	var phrases []string
	number := func(letter string, most float64, store func(float64)) {
		flags.FuncP(letter, letter, "", func(text string) error {
			value, err := strconv.ParseFloat(text, 64)
			if err != nil || !(value > 0 && value <= most) {
				return fmt.Errorf("%.40q will not do; give a number above 0, and up to %.0f", text, most)
			}
			store(value)
			return nil
		})
	}
	flags.StringArrayVarP(&paths, "f", "f", nil, "")
	flags.StringArrayVarP(&phrases, "p", "p", nil, "")
	number("t", 1e7, func(seconds float64) { task.Limit = time.Duration(seconds * float64(time.Second)) })
	number("m", 1e9, func(megabytes float64) { task.Megabytes = int(math.Ceil(megabytes)) })
	number("c", 4096, func(cores float64) { task.Threads = int(math.Ceil(cores)) })
	over, err = flags.Read(entry, func(others []string) error {
		switch {
		case len(others) > 0:
			return fmt.Errorf("unexpected argument %q: name each problem with -f", others[0])
		case len(paths) == 0:
			return errors.New("name a problem with -f")
		}
		_, _, err := readPhrases(phrases)
		return err
	})
	if task.Limit == 0 {
		task.Time = timePerFile * time.Duration(len(paths))
	}
	task.Options = games.Options{phrasesOption: phrases}
	return task, paths, over, err
}
