package plugin

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/text/pattern"
)

// A Placeholder stands in a command's arguments for what changes from run to run.
type Placeholder string

// The placeholders.
const (
	Problem      Placeholder = "{problem}"
	Part         Placeholder = "{part}"
	Answer       Placeholder = "{answer}"
	Start        Placeholder = "{start}"
	Checkpoint   Placeholder = "{checkpoint}"
	Seed         Placeholder = "{seed}"
	Seconds      Placeholder = "{seconds}"
	Milliseconds Placeholder = "{milliseconds}"
	Threads      Placeholder = "{threads}"

	splitKind  Placeholder = "{kind}"
	splitFile  Placeholder = "{file}"
	partFolder Placeholder = "{parts}"
)

// A role is what a command is for.
type role struct {
	name             string
	allows, requires []Placeholder
}

var (
	judging   = role{name: "judge", allows: []Placeholder{Problem, Part, Answer}}
	splitting = role{name: "split", allows: []Placeholder{splitKind, splitFile, partFolder, Problem}, requires: []Placeholder{partFolder}}
	joining   = role{name: "join", allows: []Placeholder{partFolder, Problem, Answer}, requires: []Placeholder{partFolder}}
	solving   = role{name: "solver", allows: []Placeholder{Problem, Part, Answer, Start, Checkpoint, Seed, Seconds, Milliseconds, Threads}}
)

// braces finds placeholders, and the doubled form that stands for the text itself.
var braces = pattern.Lazy(`\{\{[a-z_]+\}\}|\{[a-z_]+\}`)

func isDoubled(found string) bool { return strings.HasPrefix(found, "{{") }

// Fill returns the arguments with values in place of placeholders. Placeholders within a value are not replaced.
func (c Command) Fill(values map[Placeholder]string) []string {
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		args[i] = braces().ReplaceAllStringFunc(arg, func(found string) string {
			if isDoubled(found) {
				return found[1 : len(found)-1]
			}
			return values[Placeholder(found)]
		})
	}
	return args
}

// Uses reports whether an argument has the placeholder.
func (c Command) Uses(placeholder Placeholder) bool {
	return slices.Contains(placeholdersOf(c.Args...), placeholder)
}

func placeholdersOf(args ...string) []Placeholder {
	var all []Placeholder
	for _, arg := range args {
		for _, found := range braces().FindAllString(arg, -1) {
			if !isDoubled(found) {
				all = append(all, Placeholder(found))
			}
		}
	}
	return all
}

func (r role) checkArguments(args []string) error {
	switch {
	case len(args) == 0 || args[0] == "":
		return errors.New("it names no program; give one, with its arguments")
	case len(placeholdersOf(args[0])) > 0:
		return errors.New("the program's name has a placeholder; put the program first")
	case strings.Contains(strings.Join(args, ""), "\x00"):
		return errors.New("an argument has a zero byte; remove it")
	}
	used := placeholdersOf(args...)
	for _, placeholder := range used {
		if !slices.Contains(r.allows, placeholder) {
			return fmt.Errorf("a %s has no %s; use one of %s, or write {%[2]s} for the text itself", r.name, placeholder, listed(r.allows))
		}
	}
	for _, placeholder := range r.requires {
		if !slices.Contains(used, placeholder) {
			return fmt.Errorf("it lacks %s; add that as an argument", placeholder)
		}
	}
	return nil
}

func listed[T ~string](names []T) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = string(name)
	}
	return strings.Join(texts, ", ")
}
