package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/arguments"
	"github.com/evofarm/evofarm/internal/input"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/spf13/cobra"
)

// A Process is what a command is given by the operating system and its program.
type Process struct {
	// Args does not include the program's name.
	Args []string
	// Environment is in the form of os.Environ.
	Environment    []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Examples holds files as examples/GAME/FILE. It may be nil.
	Examples fs.FS
}

func (p Process) variable(name string) string {
	for _, variable := range slices.Backward(p.Environment) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}

// parts are what the commands of one run share. Each command keeps only those that it uses.
type parts struct {
	process  Process
	out      *output
	games    *knownGames
	settings *settings
	files    *fileReader
	farms    *connector
	// mustFinish is set by a command that has work to save when it is interrupted.
	// Run then waits for that command, which must stop in good time by itself.
	mustFinish *atomic.Bool
}

func newParts(process Process, compiled problemfile.Catalogue) parts {
	p := parts{process: process, out: newOutput(process.Stdout, process.Stderr), mustFinish: new(atomic.Bool)}
	p.games = &knownGames{Games: input.Games{Compiled: compiled, All: compiled}, out: p.out}
	p.settings = &settings{process: process, out: p.out, games: p.games}
	p.files = &fileReader{stdin: process.Stdin, out: p.out, games: p.games}
	p.farms = &connector{out: p.out, settings: p.settings}
	return p
}

// abandonAfter is how long an interrupted command may stay blocked, as on a
// full pipe or in a game that ignores its context.
const abandonAfter = time.Second

// Run carries out a command line and returns its exit code. ctx ends when the
// user interrupts. The process must end when Run returns.
func Run(ctx context.Context, process Process, all ...games.Game) int {
	compiled, err := problemfile.New(all...)
	p := newParts(process, compiled)
	if err != nil {
		p.out.fail(err)
		return p.out.exitCode
	}
	done := make(chan int, 1)
	go func() {
		if err := execute(ctx, p); err != nil {
			p.out.fail(err)
		}
		done <- p.out.exitCode
	}()

	select {
	case code := <-done:
		return code
	case <-ctx.Done():
	}
	select {
	case code := <-done:
		return code
	case <-time.After(abandonAfter):
	}
	if p.mustFinish.Load() {
		return <-done
	}
	return exitFailure
}

func execute(ctx context.Context, p parts) error {
	defer p.out.closing(p.games.close)
	root := newRootCommand(p)
	parsed := false
	root.PersistentPreRun = func(*cobra.Command, []string) { parsed = true }

	command, err := root.ExecuteContextC(ctx)
	switch {
	case err != nil && !parsed:
		return usageError{arguments.SeeHelp(arguments.Reword(err), command.CommandPath())}
	case interrupted(ctx, err):
		return errors.New("interrupted")
	}
	return err
}

// Commands returns the tree of commands, to be read and not run.
func Commands() *cobra.Command { return newRootCommand(newParts(Process{}, nil)) }

func newRootCommand(p parts) *cobra.Command {
	root := &cobra.Command{
		Use:   "evofarm",
		Short: "Search for the best answers to puzzle and contest problems",
		Long: `evofarm searches for the best answers to puzzle and contest problems.

A game is a set of rules, and a problem is one input file of a game. The game's
judge gives each answer a score. A farm runs the search, and keeps the best
answer to each problem. It can be one process, or many machines.

To begin, run the examples below in an empty folder. The examples of the other
commands use the files that these write.

Results go to standard output. Progress and warnings go to standard error.
The exit code is 0 for success and 1 for a failure. It is 2 for a wrong command
line, or for a file that cannot be used.`,
		Example: `  evofarm init
  evofarm solve examples/lifter --time 10s
  evofarm status`,
		Version:       programVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetArgs(append([]string{}, p.process.Args...)) // Given nil, cobra reads os.Args.
	root.Flags().Bool("version", false, "print the program's version")
	root.SetVersionTemplate("evofarm {{.Version}}\n")
	root.SetOut(p.process.Stdout)
	root.SetErr(p.process.Stderr)

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
			command.Flags().SortFlags = false
			root.AddCommand(command)
		}
	}
	group("Start here:", newInitCommand(p), newSolveCommand(p), newStatusCommand(p), newPullCommand(p), newConfigCommand(p))
	group("Use your own game and solvers:", newNewCommand(p), newGameCommand(p), newRunCommand(p), newRunsCommand(p), newBuildsCommand(p))
	group("Work with answers:", newSubmitCommand(p), newImportCommand(p), newScoreCommand(p), newRenderCommand(p), newRevokeCommand(p))
	group("Search on several machines:", newCoordinatorCommand(p), newWorkerCommand(p), newInviteCommand(p), newHealthCommand(p))
	group("Manage a farm:", newAddCommand(p), newRemoveCommand(p), newBackupCommand(p), newRestoreCommand(p), newResetCommand(p))
	group("Measure and improve the search:", newBenchCommand(p), newCompareCommand(p), newTuneCommand(p))
	group("Watch and play:", newReplayCommand(p), newPlayCommand(p), newMatchCommand(p), newContestCommand(p))
	root.AddCommand(newVersionCommand(p))
	addHelpCommands(root)
	return root
}

// needs accepts from minimum to maximum arguments, and otherwise says what to give.
func needs(minimum, maximum int, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < minimum || len(args) > maximum {
			return fmt.Errorf("%s takes %s", command.Name(), what)
		}
		return nil
	}
}

var noArguments = needs(0, 0, "no arguments")
