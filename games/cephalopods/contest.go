package cephalopods

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/arguments"
)

const contestHelp = `Reads a case of the CodinGame Spring Challenge 2025 from standard input, and
prints the sum of the hashes of all its games' final boards, modulo 2^30.

Usage:
  evofarm contest cephalopods [flags] < CASE

Examples:
  evofarm contest cephalopods < examples/cephalopods/reef.ceph

Flags:
  --threads N   count on up to N cores, if the case is heavy (default: all)
`

func (game) Enter(ctx context.Context, entry games.Entry) error {
	var threads int
	flags := arguments.NewContest("cephalopods", contestHelp)
	flags.Var(arguments.Threads(&threads), "threads", "")
	if over, err := flags.Read(entry, refuseArguments); over {
		return err
	}
	p, err := readCase(entry.Stdin)
	if err != nil {
		return fmt.Errorf("standard input: %w", err)
	}

	// Turn garbage collection off: counting makes almost no garbage, and one collection
	// takes as long as a small case.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	cores := runtime.GOMAXPROCS(0)
	sum, err := newCounter(fastestKernel(), min(cores, cmp.Or(threads, cores))).sum(ctx, p)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(entry.Stdout, sum)
	return err
}

func refuseArguments(others []string) error {
	if len(others) > 0 {
		return fmt.Errorf("unexpected argument %q: the case goes on standard input", others[0])
	}
	return nil
}

// maxCaseBytes is far more than a case needs, which is about 20 bytes.
const maxCaseBytes = 4 << 10

// readCase stops at the end of the fourth line, since the contest's referee never closes the input.
func readCase(input io.Reader) (puzzle, error) {
	data := make([]byte, 0, maxCaseBytes)
	for len(data) < cap(data) {
		n, err := input.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
		if errors.Is(err, io.EOF) || isComplete(games.PlainText(data)) {
			return parsePuzzle(data)
		} else if err != nil {
			return puzzle{}, err
		}
	}
	return puzzle{}, fmt.Errorf("it goes on for %d bytes or more; %s", maxCaseBytes, caseFormat)
}

// isComplete reports whether all lines of a case have arrived. A zero byte means that
// UTF-16 text was cut inside a character.
func isComplete(plain []byte) bool {
	return bytes.HasSuffix(plain, []byte("\n")) && !bytes.ContainsRune(plain, 0) && len(nonBlankLines(plain)) >= caseLines
}
