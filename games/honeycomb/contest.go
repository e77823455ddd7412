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
	timePerFile  = 10 * time.Second
	maxFileBytes = 64 << 20
)

func (game) Enter(ctx context.Context, entry games.Entry) error {
	task, paths, over, err := readContestFlags(entry)
	if over {
		return err
	}
	var files []*problemFile
	for i, path := range paths {
		data, p, err := readProblemFile(path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		// Warnings show this name. It is numbered, because two files may have the same name and
		// the same id.
		name := fmt.Sprintf("file %d (problem %d)", i+1, p.id)
		task.Files = append(task.Files, games.File{Name: name, Data: data})
		files = append(files, p)
	}
	submissions, err := entry.Solve(ctx, task)
	return errors.Join(err, printEntries(entry.Stdout, files, submissions))
}

func readProblemFile(path string) ([]byte, *problemFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, errors.Unwrap(err)
	}
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, nil, err
	}
	if len(data) > maxFileBytes {
		return nil, nil, fmt.Errorf("it is over the limit of %d MB", maxFileBytes>>20)
	}
	p, err := parseProblemFile(data)
	return data, p, err
}

// printEntries prints an entry for every seed, solved or not.
func printEntries(out io.Writer, files []*problemFile, submissions [][]byte) error {
	var all []entry
	for i, p := range files {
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

// straightDown returns a solution for a seed that the search has not reached. The
// solution scores little, but is very quick to make.
func (p *problemFile) straightDown(seed uint32) string {
	const maxLength = 2 * maxSide
	game := &problem{problemFile: p, seed: seed}
	game.source = sync.OnceValue(game.deal)
	var solution []byte
	for r := game.newReferee(); len(solution) < maxLength; {
		char := "la"[r.falling.pivot.y&1]
		if r.play(char) != nil {
			break // The game is over.
		}
		solution = append(solution, char)
	}
	return string(solution)
}

// readContestFlags returns over = true if the command should end now, as
// arguments.Contest does.
func readContestFlags(entry games.Entry) (task games.Task, paths []string, over bool, err error) {
	flags := arguments.NewContest("honeycomb", contestHelp)
	var phrases []string
	number := func(letter string, limit float64, store func(float64)) {
		flags.FuncP(letter, letter, "", func(text string) error {
			value, err := strconv.ParseFloat(text, 64)
			if err != nil || !(value > 0 && value <= limit) {
				return fmt.Errorf("%.40q is not allowed; give a number above 0, and up to %.0f", text, limit)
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
