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
	Parent       Placeholder = "{parent}"
	Mate         Placeholder = "{mate}"
	From         Placeholder = "{from}"
	To           Placeholder = "{to}"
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
	rendering = role{name: "render", allows: []Placeholder{Problem, Part, Answer}}
	splitting = role{name: "split", allows: []Placeholder{splitKind, splitFile, partFolder, Problem}, requires: []Placeholder{partFolder}}
	joining   = role{name: "join", allows: []Placeholder{partFolder, Problem, Answer}, requires: []Placeholder{partFolder}}
	solving   = role{name: "solver", allows: []Placeholder{Problem, Part, Answer, Start, Parent, Mate, From, To, Checkpoint, Seed, Seconds, Milliseconds, Threads}}
)

func (s Solver) role() role {
	own := solving
	for _, p := range s.Parameters {
		own.allows = append(slices.Clip(own.allows), PlaceholderOf(p.Name))
	}
	return own
}

// braces finds all that looks like a placeholder, such as {seed}, {SEED} or {seed:04}, and the doubled form that
// stands for the text itself.
var braces = pattern.Lazy(`\{\{[A-Za-z_][\w.:%-]*\}\}|\{[A-Za-z_][\w.:%-]*\}`)

// shellVariable finds a form such as ${HOME}, which is for a shell that the command starts.
var shellVariable = pattern.Lazy(`\$\{[^{}]*\}`)

// spaced finds a form such as { seed }.
var spaced = pattern.Lazy(`\{ *\w+ *\}`)

// halfBraced finds an argument, or the value of a flag, such as {seed, {seed) or seed}.
var halfBraced = pattern.Lazy(`^(?:[^{}\s]*=)?(?:\{(\w+)[)\]]?|[(\[]?(\w+)\})$`)

func isDoubled(found string) bool { return strings.HasPrefix(found, "{{") }

// Fill returns the arguments with values in place of placeholders. Placeholders within a value are not replaced.
func (c Command) Fill(values map[Placeholder]string) []string {
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		args[i] = braces().ReplaceAllStringFunc(arg, func(found string) string {
			if isDoubled(found) {
				return found[1 : len(found)-1]
			}
			if value, known := values[Placeholder(found)]; known {
				return value
			}
			return found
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
	case slices.ContainsFunc(placeholdersOf(args[0]), func(p Placeholder) bool { return slices.Contains(r.allows, p) }):
		return errors.New("the program's name has a placeholder; put the program first")
	case strings.Contains(strings.Join(args, ""), "\x00"):
		return errors.New("an argument has a zero byte; remove it")
	}
	for _, placeholder := range r.requires {
		if !slices.Contains(placeholdersOf(args...), placeholder) {
			return fmt.Errorf("it does not have %s; add that as an argument", placeholder)
		}
	}
	return nil
}

// checkPlaceholders refuses what looks like a placeholder, and would reach the program as it stands. It is for a
// manifest that is being read. A stored package runs as it always has.
func (r role) checkPlaceholders(args []string) error {
	for _, arg := range args {
		if found := halfBraced().FindStringSubmatch(arg); found != nil && slices.Contains(r.allows, PlaceholderOf(found[1]+found[2])) {
			return fmt.Errorf("%s is missing a brace; write %s", arg, PlaceholderOf(found[1]+found[2]))
		}
	}
	line := strings.Join(args, " ")
	for _, found := range spaced().FindAllString(line, -1) {
		if closed := strings.ReplaceAll(found, " ", ""); closed != found && slices.Contains(r.allows, Placeholder(closed)) {
			return fmt.Errorf("%s has spaces; write %s", found, closed)
		}
	}
	line = shellVariable().ReplaceAllStringFunc(line, func(found string) string {
		if strings.Trim(found, "${}abcdefghijklmnopqrstuvwxyz_") == "" {
			return found // It may be a misspelt placeholder, since ${seed} is filled in too.
		}
		return ""
	})
	for _, placeholder := range placeholdersOf(line) {
		if slices.Contains(r.allows, placeholder) {
			continue
		}
		cure := "use one of " + listed(r.allows)
		if r.name == solving.name {
			cure = "declare it under parameters, " + cure
		}
		return fmt.Errorf("a %s has no %s; %s, or write {%[2]s} for the text itself", r.name, placeholder, cure)
	}
	return nil
}

// checkStages refuses placeholders that are of no use without another.
func (s Solver) checkStages() error {
	for _, pair := range [][2]Placeholder{{From, To}, {To, From}, {From, Parent}, {Mate, Parent}} {
		if s.Uses(pair[0]) && !s.Uses(pair[1]) {
			return fmt.Errorf("%s needs %s too; add that as an argument", pair[0], pair[1])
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
