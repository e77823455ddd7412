package cephalopods

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	"github.com/evofarm/evofarm/games"
)

const contestHelp = `Reads a case of the CodinGame Spring Challenge 2025 from standard input, and
prints the sum of the hashes of all its games' final boards, modulo 2^30.

Usage: evofarm contest cephalopods [--threads N] < CASE

  --threads N   use at most N cores (default: all, on a heavy case)
`

func (game) Enter(ctx context.Context, entry games.Entry) error {
	flags := flag.NewFlagSet("cephalopods", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	threads := flags.Int("threads", 0, "")
	switch err := flags.Parse(entry.Args); {
	case errors.Is(err, flag.ErrHelp):
		_, err = io.WriteString(entry.Stdout, contestHelp)
		return err
	case err != nil:
		return err
	case *threads < 0:
		return fmt.Errorf("--threads: %d is negative", *threads)
	case flags.NArg() > 0:
		return fmt.Errorf("the case comes from standard input: write < %s", flags.Arg(0))
	}
	p, err := readCase(entry.Stdin)
	if err != nil {
		return fmt.Errorf("standard input: %w", err)
	}

	// The count makes next to no garbage, and one collection costs as much as a light case.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	cores := runtime.GOMAXPROCS(0)
	sum, err := newCounter(fastestKernel(), min(cores, cmp.Or(*threads, cores))).sum(ctx, p)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(entry.Stdout, sum)
	return err
}

// longestCase is generous: the numbers take about 20 bytes.
const longestCase = 4 << 10

// readCase stops at the end of the fourth line, since the contest's referee never closes the input.
func readCase(input io.Reader) (puzzle, error) {
	data := make([]byte, 0, longestCase)
	for len(data) < cap(data) {
		n, err := input.Read(data[len(data):cap(data)])
		if data = data[:len(data)+n]; errors.Is(err, io.EOF) || isWhole(games.PlainText(data)) {
			return parsePuzzle(data)
		} else if err != nil {
			return puzzle{}, err
		}
	}
	return puzzle{}, fmt.Errorf("it goes on for %d bytes or more; %s", longestCase, shape)
}

// isWhole allows for the zero bytes that are left in UTF-16 that is cut within a character.
func isWhole(plain []byte) bool {
	return bytes.HasSuffix(plain, []byte("\n")) && !bytes.ContainsRune(plain, 0) && len(filledLines(plain)) >= caseLines
}
