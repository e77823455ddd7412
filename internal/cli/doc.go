// Package cli is evofarm's command line: its commands and terminal views.
//
// A command has the file of its name. What only it needs is in files that start
// with that name, as statusfarm.go does. The rest is shared:
//
//	cli.go, help.go, signals.go, exit.go  one run of a command, from its arguments to its exit code
//	settings.go, budget.go, gameflag.go   flags, and the config and games that follow from them
//	reach.go                              finding the farm that is meant
//	input.go, walk.go, gather.go          reading a file, listing folders, and picking out the problems
//	viewing.go, terminal.go               a problem, and a terminal, for replay and play
//	output.go, table.go, format.go        results, as text or JSON
//	standings.go, rescored.go             the tables of scores that several commands print
//	console.go, log.go, servicelog.go     standard error
//	progress.go, liveview.go              a search while it runs
//	shell.go                              command lines for people to paste
package cli
