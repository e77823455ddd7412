package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/newgame"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/spf13/cobra"
)

const (
	examplesFolder = "examples"
	initialConfig  = "farm.yaml"
)

type initCommand struct {
	process Process
	out     *output
	games   *knownGames
}

func newInitCommand(p parts) *cobra.Command {
	c := &initCommand{process: p.process, out: p.out, games: p.games}
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write example problems and a config file into a folder",
		Long: `Init writes example problems for the built-in games, and the config file
` + initialConfig + `. That file has the replication weights first, and then every other
setting. Each has its default value.

DIR is the current folder by default. If one of the files is there already,
init writes nothing.`,
		Example: `  evofarm init
  evofarm init contest`,
		Args: needs(0, 1, "at most one folder"),
		RunE: func(_ *cobra.Command, args []string) error { return c.initialise(filepath.Clean(append(args, ".")[0])) },
	}
}

func (c *initCommand) initialise(folder string) error {
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return usagef("%s is not a folder; choose another name", folder)
	}
	config, err := c.defaultConfigFile()
	if err != nil {
		return err
	}
	project := newgame.Project{initialConfig: config}
	examples, err := c.includeExamples(project)
	if err != nil {
		return err
	}
	if err := project.Write(folder); errors.Is(err, newgame.ErrExists) {
		return usagef(`%w, as in "evofarm init DIR"`, err)
	} else if err != nil {
		return usagef("%w; choose another folder", err)
	}

	wrote := initialConfig
	problems := "PROBLEMS"
	if len(examples) > 0 {
		wrote += fmt.Sprintf(" and the examples of %s", plural.Of(len(examples), "game"))
		problems = examples[0]
	}
	lines := []string{"wrote " + wrote + "; next:"}
	if folder != "." {
		lines = append(lines, "  cd "+posixWord(filepath.ToSlash(folder)))
	}
	lines = append(lines, "  "+programWord()+" solve "+problems+" --config "+initialConfig)
	return report(c.out, struct{}{}, lines)
}

// defaultConfigFile ignores environment variables, so that their values are not written into the file.
func (c *initCommand) defaultConfigFile() ([]byte, error) {
	config, err := configs.Load(c.games.schema(), configs.Sources{})
	if err != nil {
		return nil, err
	}
	return config.InitialFile(), nil
}

// includeExamples adds the examples of this program's games, and returns their folders.
func (c *initCommand) includeExamples(project newgame.Project) (folders []string, err error) {
	if c.process.Examples == nil {
		return nil, nil
	}
	for _, game := range c.games.All {
		folder := path.Join(examplesFolder, game.Info().Name)
		files, err := filesIn(c.process.Examples, folder)
		if err != nil {
			return nil, err
		}
		// A user's game may have the name of a built-in one, but other problem files.
		if !slices.ContainsFunc(files, game.Recognise) {
			continue
		}
		for _, file := range files {
			project[path.Join(folder, file.Name)] = file.Data
		}
		folders = append(folders, folder)
	}
	return folders, nil
}

func filesIn(tree fs.FS, folder string) (files []games.File, err error) {
	entries, _ := fs.ReadDir(tree, folder) // A game need not have examples.
	for _, entry := range slices.DeleteFunc(entries, fs.DirEntry.IsDir) {
		data, err := fs.ReadFile(tree, path.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		files = append(files, games.File{Name: entry.Name(), Data: data})
	}
	return files, nil
}
