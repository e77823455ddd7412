package plugin

import (
	"cmp"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// The placeholders that only the commands of submit have.
const (
	Name   Placeholder = "{name}"
	Game   Placeholder = "{game}"
	Score  Placeholder = "{score}"
	Ticket Placeholder = "{ticket}"
)

// LocalCommand reads the command of a config's key as those of a manifest are read. It belongs to no package.
func LocalCommand(key string, given *yaml.Node, allows ...Placeholder) (Command, error) {
	v := value{document: &document{lines: map[string]int{}}, key: key, node: given}
	args := arguments(v)
	if v.first != nil {
		return Command{}, v.first
	}
	if found := placeholdersOf(args...); len(allows) == 0 && len(found) > 0 {
		return Command{}, fmt.Errorf("%s: it takes no placeholders; write {%s} for the text itself", key, found[0])
	}
	own := role{name: "command here", allows: allows}
	if err := cmp.Or(own.checkArguments(args), own.checkPlaceholders(args)); err != nil {
		return Command{}, fmt.Errorf("%s: %w", key, err)
	}
	return Command{Args: args}, nil
}
