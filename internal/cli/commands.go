package cli

import "github.com/spf13/cobra"

// Commands returns the tree of commands, to be read and not run.
func Commands() *cobra.Command { return (&app{}).rootCommand() }
