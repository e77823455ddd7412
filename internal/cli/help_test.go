package cli

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func everyCommand() []*cobra.Command {
	root := newRootCommand(newParts(Process{Stdout: io.Discard, Stderr: io.Discard}, nil))
	root.InitDefaultHelpCmd()
	all := []*cobra.Command{root}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].Commands()...)
	}
	return all
}

func TestEveryCommandHasHelpWithExamplesThatItAccepts(t *testing.T) {
	// An example's arguments end where the shell takes over.
	example := regexp.MustCompile(`evofarm ([^|<>\n]*)`)
	word := regexp.MustCompile(`"[^"]*"|\S+`)
	for _, command := range everyCommand() {
		path := command.CommandPath()
		help, _ := expect(t, 0, strings.TrimPrefix(path, "evofarm")+" --help")
		if _, examples, _ := strings.Cut(help, "\nExamples:\n"); command.Short == "" || !strings.Contains(examples, path) || command.Example == "" {
			t.Errorf("%s lacks a summary or an example:\n%s", path, help)
		}
		for _, line := range example.FindAllStringSubmatch(command.Example, -1) {
			shown, args, err := everyCommand()[0].Find(word.FindAllString(line[1], -1))
			if err == nil && !shown.DisableFlagParsing {
				err = shown.ParseFlags(args)
				args = shown.Flags().Args()
			}
			if err == nil {
				err = shown.ValidateArgs(args)
			}
			if err != nil {
				t.Errorf("%s: %v", line[0], err)
			}
		}
	}
}

func TestExamplesNameFilesThatInitWrites(t *testing.T) {
	for _, command := range everyCommand() {
		for _, path := range regexp.MustCompile(`examples/\S+`).FindAllString(command.Example, -1) {
			if _, err := os.Stat(filepath.Join("..", "..", path)); err != nil {
				t.Errorf("%s: %v", command.CommandPath(), err)
			}
		}
	}
}

func TestHelpListsTheFirstCommandsFirst(t *testing.T) {
	help, _ := expect(t, 0, "--help")
	var names []string
	for _, line := range regexp.MustCompile(`(?m)^  (\w+)  +[A-Z]`).FindAllStringSubmatch(help, 4) {
		names = append(names, line[1])
	}
	if got := strings.Join(names, " "); got != "init solve status pull" {
		t.Errorf("the help begins with %q:\n%s", got, help)
	}
}

func TestAFlagTakesTheSameKindOfValueEverywhere(t *testing.T) {
	kinds := map[string]string{}
	for _, command := range everyCommand() {
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			kind, _ := pflag.UnquoteUsage(flag)
			if kind != strings.ToUpper(kind) || flag.Shorthand != "" {
				t.Errorf("%s --%s: name its value in capitals, and give it no short form", command.CommandPath(), flag.Name)
			}
			if flag.Name == "out" && kind == "FILE" {
				return // It is a folder but for a command that writes one file.
			}
			if before, seen := kinds[flag.Name]; seen && before != kind {
				t.Errorf("%s --%s takes %q, and elsewhere %q", command.CommandPath(), flag.Name, kind, before)
			}
			kinds[flag.Name] = kind
		})
	}
}

func TestWrongUsageIsWordedAlike(t *testing.T) {
	inFolder(t, map[string]string{"pair.cities": pair})
	for line, want := range map[string]string{
		"help slove":                        `unknown command "slove"`,
		"help game chek":                    `unknown command "chek"`,
		"completion csh":                    `unknown command "csh"`,
		"solve pair.cities --time":          "--time needs a value",
		"solve pair.cities --time 5":        "5 has no unit; write 5s for seconds",
		"game check --search-time 5":        "--search-time: 5 has no unit; write 5s for seconds",
		"solve pair.cities --threads -1":    "-1 is out of range; give a whole number from 0 to 4096",
		"match tug steady --threads -1":     "--threads: -1 is out of range; give a whole number from 0 to 4096",
		"compare a b pair.cities --runs no": `--runs: "no" is not a whole number`,
	} {
		_, stderr := expect(t, exitUsage, line)
		contains(t, stderr, want)
	}
}

func TestAShellCompletesTheTopicsOfHelp(t *testing.T) {
	stdout, _ := expect(t, 0, "__complete help game p")
	contains(t, stdout, "push")
}
