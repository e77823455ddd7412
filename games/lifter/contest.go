package lifter

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/arguments"
)

const maxMapBytes = 64 << 20

const contestHelp = `Behaves as an entry to the ICFP Contest 2012: reads one map on standard input,
searches, and prints the best route when interrupted or when the time is up.

Usage:
  evofarm contest lifter [flags] < MAP > ROUTE

Examples:
  evofarm contest lifter --time 10s < examples/lifter/quarry.map

Flags:
  --time DURATION   search for this DURATION, such as 150s (default: until interrupted)
  --threads N       run N jobs at once (default: one for each core)
`

// Enter always prints a route when it is interrupted. The route may be empty.
func (game) Enter(ctx context.Context, entry games.Entry) error {
	var task games.Task
	flags := arguments.NewContest("lifter", contestHelp)
	flags.Var(arguments.Duration(&task.Time), "time", "")
	flags.Var(arguments.Threads(&task.Threads), "threads", "")
	if over, err := flags.Read(entry, refuseArguments); over {
		return err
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

func refuseArguments(others []string) error {
	if len(others) > 0 {
		return fmt.Errorf("unexpected argument %q: the map goes on standard input", others[0])
	}
	return nil
}

// readMap returns as soon as ctx ends. A blocked read cannot be cancelled, so the
// reading goroutine stays until the input or the process ends.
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
