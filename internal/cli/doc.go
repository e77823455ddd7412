// Package cli is evofarm's command line: its flags, and what it prints.
//
// Each command is a type in the file of its name. What only that command needs is
// in files that start with the name, such as statusfarm.go. Commands share these parts:
//
//	output.go, exit.go  results, warnings, errors and the exit code
//	settings.go         flags for config keys, and loading the config
//	knowngames.go       the games known so far: compiled in, from --game, or from a farm
//	filereader.go       reading the problems and answers that a command line names
//	connector.go        reaching the farm that the user means
//
// The other files are helpers:
//
//	cli.go, help.go, signals.go        one run of a command, from its arguments to its exit code
//	service.go, budget.go              commands that run until they are interrupted; budgets
//	shownproblem.go, terminal.go       a problem, and a terminal, for replay and play
//	table.go, format.go                tables and numbers as text
//	standings.go, rescored.go          the tables of scores that several commands print
//	console.go, log.go, servicelog.go  standard error
//	progress.go, liveview.go           a search while it runs
//	shell.go                           command lines for people to paste
package cli
