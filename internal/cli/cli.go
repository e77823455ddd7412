package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/gamekit/arguments"
	"github.com/evofarm/evofarm/internal/plugin"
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

// An app is one run of one command.
type app struct {
	Process
	// games has those that are compiled in, and then those from --game or a farm.
	games, compiled problemfile.Catalogue
	// hasPatterns has the games whose problems are known by their files' names.
	hasPatterns map[string]bool
	// solvers names those from --game or a farm.
	solvers []string
	// knowsAllGames makes a key of any other game a fault in the config.
	knowsAllGames bool
	// own and host are nil unless --game names a folder.
	own  *farm.Own
	host *plugin.Host

	console *console
	log     *slog.Logger
	logMode logMode

	// These are set by the flags that commands share.
	configFile string
	settings   []configs.Setting
	gameName   string
	asJSON     bool

	// exitCode is the gravest among the failures so far.
	exitCode int
	// finishing is set once a command has work to hand over when it is
	// interrupted. It then sees to stopping in good time by itself.
	finishing atomic.Bool
}

// abandonAfter is how long an interrupted command may stay blocked, as on a
// full pipe or in a game that ignores its context.
const abandonAfter = time.Second

// Run carries out a command line and returns its exit code. ctx ends when the
// user interrupts. The process must end when Run returns.
func Run(ctx context.Context, process Process, all ...games.Game) int {
	a := &app{Process: process, console: &console{out: process.Stderr}}
	a.log = slog.New(&logHandler{console: a.console, level: slog.LevelWarn})
	done := make(chan int, 1)
	go func() {
		if err := a.execute(ctx, all); err != nil {
			a.fail(err)
		}
		done <- a.exitCode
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
	if a.finishing.Load() {
		return <-done
	}
	return exitFailure
}

func (a *app) execute(ctx context.Context, all []games.Game) (err error) {
	if a.games, err = problemfile.New(all...); err != nil {
		return err
	}
	a.compiled = a.games
	a.hasPatterns = map[string]bool{}
	defer func() {
		if a.host != nil {
			a.closing(a.host.Close)
		}
	}()
	root := a.rootCommand()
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

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "evofarm",
		Short: "Search for the best answers to puzzle and contest problems",
		Long: `evofarm turns CPU time into the best answers to puzzle and contest problems.

Results go to standard output; progress and warnings go to standard error.
The exit code is 0 for success, 1 for a failure, and 2 for wrong usage or an
unusable file.`,
		Example: `  evofarm init
  evofarm solve examples/lifter --time 30s
  evofarm status`,
		Version:       programVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetArgs(append([]string{}, a.Args...)) // Given nil, cobra reads os.Args.
	root.Flags().Bool("version", false, "print the program's version")
	root.SetVersionTemplate("evofarm {{.Version}}\n")
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
			command.Flags().SortFlags = false
			root.AddCommand(command)
		}
	}
	group("Search:", a.solveCommand(), a.coordinatorCommand(), a.workerCommand(), a.contestCommand())
	group("Measure the search:", a.benchCommand(), a.compareCommand(), a.tuneCommand())
	group("Talk to a farm, running or not:", a.addCommand(), a.removeCommand(), a.statusCommand(), a.pullCommand(), a.importCommand(), a.revokeCommand(), a.backupCommand(), a.restoreCommand(), a.resetCommand())
	group("Talk to a running farm:", a.inviteCommand(), a.healthCommand())
	group("Watch and play:", a.matchCommand(), a.replayCommand(), a.playCommand())
	group("Bring your own game:", a.newCommand(), a.gameCommand())
	group("Without a farm:", a.initCommand(), a.scoreCommand(), a.configCommand(), a.versionCommand())
	addHelpCommands(root)
	return root
}

// needs accepts from least to most arguments, and otherwise says what to give.
func needs(least, most int, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("%s takes %s", command.Name(), what)
		}
		return nil
	}
}

var noArguments = needs(0, 0, "no arguments")
