package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// Help lists commands in the order in which they are added, which is the order in which a user needs them.
func init() { cobra.EnableCommandSorting = false }

// addHelpCommands replaces cobra's own help, and mends its completion: they have
// no examples, and take an unknown name for a success.
func addHelpCommands(root *cobra.Command) {
	var topic *cobra.Command
	root.SetHelpCommand(&cobra.Command{
		Use:     "help [COMMAND]",
		Short:   "Describe a command, with its flags and examples",
		Example: "  evofarm help solve\n  evofarm help game push",
		Args: func(_ *cobra.Command, names []string) (err error) {
			var unknown []string
			topic, unknown, err = root.Find(names)
			if err == nil && len(unknown) > 0 && topic.HasSubCommands() {
				err = fmt.Errorf("unknown command %q for %q", unknown[0], topic.CommandPath())
			}
			return err
		},
		ValidArgsFunction: func(_ *cobra.Command, names []string, _ string) (next []string, _ cobra.ShellCompDirective) {
			if parent, _, err := root.Find(names); err == nil {
				for _, command := range parent.Commands() {
					if command.IsAvailableCommand() {
						next = append(next, command.Name())
					}
				}
			}
			return next, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(*cobra.Command, []string) error {
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
	})

	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		if command.Name() != "completion" {
			continue
		}
		command.Short = "Print a shell script for Tab completion"
		command.RunE = func(*cobra.Command, []string) error { return command.Help() }
		var examples []string
		for _, shell := range command.Commands() {
			shell.Example = "  " + shell.CommandPath() + " > " + completionFiles[shell.Name()]
			examples = append(examples, shell.Example)
		}
		command.Example = strings.Join(examples, "\n")
	}
}

var completionFiles = map[string]string{"bash": "evofarm.bash", "fish": "evofarm.fish", "powershell": "evofarm.ps1", "zsh": "_evofarm"}
