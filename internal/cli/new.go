package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evofarm/evofarm/internal/newgame"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/text/plural"
)

type newFlags struct{ language, folder, source string }

type newCommand struct {
	out   *output
	games *knownGames
}

func newNewCommand(p parts) *cobra.Command {
	c := &newCommand{out: p.out, games: p.games}
	var flags newFlags
	command := &cobra.Command{
		Use:   "new NAME --lang " + strings.Join(newgame.Languages(), "|"),
		Short: "Start your own game from a working template",
		Long: `New writes a small working project into the folder NAME. It has a sample puzzle,
a script that submits answers, and a mock contest. Its README says how to put
your own task in place of the sample. New never overwrites a file.

In python and cpp, you write a judge and solvers as ordinary programs.
In go, c and rust, you write the rules, and the built-in search finds answers.
Go is compiled into a program of its own. C and Rust become WebAssembly.`,
		Example: `  evofarm new mygame --lang python
  evofarm new mygame --lang go --source ~/evofarm`,
		Args: needs(1, 1, "the game's name"),
		RunE: func(_ *cobra.Command, args []string) error { return c.newProject(args[0], flags) },
	}
	command.Flags().StringVar(&flags.language, "lang", "", "the `LANGUAGE`: "+strings.Join(newgame.Languages(), ", "))
	command.Flags().StringVar(&flags.folder, "out", "", "`DIR` to which the project is written (default NAME)")
	command.Flags().StringVar(&flags.source, "source", "", "for Go, the `DIR` of evofarm's source (default: the checkout that it runs in or was built from)")
	return command
}

func (c *newCommand) newProject(name string, flags newFlags) error {
	if err := plugin.CheckName(name); err != nil {
		return usagef("%w, and give the folder with --out", err)
	}
	language := strings.ToLower(flags.language)
	if _, err := c.games.All.Game(name); err == nil && language != "go" {
		return usagef("%s is a built-in game; choose another name", name)
	}
	var checkout *newgame.Checkout
	switch {
	case language == "":
		return usagef("choose a language with --lang: %s", strings.Join(newgame.Languages(), ", "))
	case language != "go" && flags.source != "":
		return usagef("--source is only for --lang go")
	case language != "go":
	case slices.Contains([]string{"rules", "problems", "solutions", "vendor"}, name):
		return usagef("the program %s would have the same name as a folder of the project; choose another name", name)
	case flags.source == "":
		checkout = newgame.FindCheckout()
	default:
		var err error
		if checkout, err = newgame.OpenCheckout(flags.source); err != nil {
			return usageError{err}
		}
	}
	project, err := newgame.New(name, language, newgame.Source{Checkout: checkout, Version: programVersion()})
	if err != nil {
		return usageError{err}
	}
	folder := cmp.Or(flags.folder, name)
	if err := project.Write(folder); errors.Is(err, newgame.ErrExists) {
		return usagef("%w with --out", err)
	} else if err != nil {
		return err
	}

	lines := []string{fmt.Sprintf("wrote %s; begin with %s", plural.Of(len(project), "file"), filepath.Join(folder, "README.md"))}
	if checkout != nil {
		lines = append(lines, "it takes evofarm's source from "+checkout.Folder)
	} else if language == "go" {
		lines = append(lines, "to fetch evofarm's source, run go mod tidy in "+folder)
	}
	return report(c.out, struct{}{}, lines)
}
