package lifter

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/evofarm/evofarm/games"
)

const maxMapBytes = 64 << 20

const contestUsage = `Usage: evofarm contest lifter [--time D] [--threads N] < MAP > ROUTE

Behaves as an entry to the ICFP Contest 2012: reads one map on standard input,
searches, and prints the best route when interrupted or when the time is up.

Flags:
  --time D      how long to search, such as 150s (default: until interrupted)
  --threads N   how many cores to use (default: all)
`

// Enter prints a route whenever it is interrupted, if only the empty one.
func (game) Enter(ctx context.Context, entry games.Entry) error {
	task, err := parseContestArgs(entry.Args)
	if errors.Is(err, flag.ErrHelp) {
		_, err = io.WriteString(entry.Stdout, contestUsage)
		return err
	}
	if err != nil {
		return fmt.Errorf(`%w; see "evofarm contest lifter --help"`, err)
	}
	route, err := solveInput(ctx, entry, task)
	if interrupted := ctx.Err() != nil && errors.Is(err, ctx.Err()); err != nil && !interrupted {
		return err
	}
	if len(route) == 0 {
		route = newline
	}
	_, err = entry.Stdout.Write(route)
	return err
}

func solveInput(ctx context.Context, entry games.Entry, task games.Task) (route []byte, err error) {
	data, err := readMap(ctx, entry.Stdin)
	if err == nil {
		_, err = parseMine(ctx, data)
	}
	if err != nil {
		return nil, fmt.Errorf("standard input: %w", err)
	}
	task.Files = []games.File{{Name: "stdin.map", Data: data}}
	routes, err := entry.Solve(ctx, task)
	if len(routes) > 0 {
		route = routes[0]
	}
	return route, err
}

func parseContestArgs(args []string) (task games.Task, err error) {
	flags := flag.NewFlagSet("lifter", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	budget, threads := flags.String("time", "", ""), flags.String("threads", "0", "")
	if err := flags.Parse(args); err != nil {
		return task, err
	}
	if flags.NArg() > 0 {
		return task, fmt.Errorf("unexpected argument %q: the map goes on standard input", flags.Arg(0))
	}
	if *budget != "" {
		if task.Time, err = time.ParseDuration(*budget); err != nil || task.Time <= 0 {
			return task, fmt.Errorf("--time must be a positive duration with a unit, such as 150s, not %q", *budget)
		}
	}
	if task.Threads, err = strconv.Atoi(*threads); err != nil || task.Threads < 0 {
		return task, fmt.Errorf("--threads must be a whole number, or 0 for all cores, not %q", *threads)
	}
	return task, nil
}

// readMap returns as soon as ctx ends. A blocked read cannot be cancelled, so
// it is left behind, to end with the input or the process.
func readMap(ctx context.Context, input io.Reader) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = io.ReadAll(io.LimitReader(input, maxMapBytes+1))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		if len(data) > maxMapBytes {
			return nil, fmt.Errorf("the map is over the limit of %d MB", maxMapBytes>>20)
		}
		return data, err
	}
}
