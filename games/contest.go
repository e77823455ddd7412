package games

import (
	"context"
	"io"
	"time"
)

// Contestant is a Game that can behave as an entry to its original contest.
type Contestant interface {
	// Enter reads the contest's arguments and input, and writes its output.
	// ctx ends when the entry is interrupted; it should then write what it has.
	Enter(ctx context.Context, entry Entry) error
}

// An Entry is one run of the contest command.
type Entry struct {
	// Args are the arguments after the game's name.
	Args   []string
	Stdin  io.Reader
	Stdout io.Writer
	Stderr io.Writer
	// Solve searches until the task's time is up or ctx ends, and returns the
	// best submission for each file, or nil for a file that has none.
	Solve func(ctx context.Context, task Task) ([][]byte, error)
}

// A Task is what an entry asks the farm to solve.
type Task struct {
	Files []File
	// Options replace the game's default options, by name.
	Options Options
	// Time is the whole budget. Zero means until interrupted.
	Time time.Duration
	// Limit, unless zero, replaces Time. It is when the contest would kill the
	// entry, counted from its start; the search ends in time to write the answers.
	Limit time.Duration
	// Megabytes, unless zero, is the most memory that the process may take.
	Megabytes int
	// Threads is how many cores to use. Zero means all.
	Threads int
}
