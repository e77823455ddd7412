package galaxy

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// A program is a parsed file. It never changes, so machines share it.
type program struct {
	definitions []definition
	// entry is the definition that takes a state and an event.
	entry int
	start *datum
}

type definition struct {
	name string
	line int
	expression
}

const (
	entryName = "galaxy"
	startKey  = "start:"
)

// synonyms are the further primitives of the contest's messages. A file may define these names itself.
const synonyms = "inc = ap add 1\ndec = ap add -1\nif0 = ap eq 0\nvec = cons"

func parseProgram(data []byte) (*program, error) {
	p := &program{}
	indices := map[string]int{}
	var bodies []string
	define := func(name, body string, line int) {
		indices[name] = len(bodies)
		p.definitions = append(p.definitions, definition{name: name, line: line})
		bodies = append(bodies, body)
	}
	number := 0
	startLine := 0
	for line := range strings.Lines(string(games.PlainText(data))) {
		number++
		line = strings.TrimSpace(line)
		name, body, err := splitDefinition(line)
		state, isStart := strings.CutPrefix(line, startKey)
		switch earlier, defined := indices[name]; {
		case line == "" || line[0] == '#':
			continue
		case isStart && startLine > 0:
			err = fmt.Errorf("the first state is already given on line %d", startLine)
		case isStart:
			startLine = number
			p.start, err = parseDatum([]byte(state))
		case defined:
			err = fmt.Errorf("%.40q is already defined on line %d", name, p.definitions[earlier].line)
		case err == nil:
			define(name, body, number)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	if len(bodies) == 0 {
		return nil, errors.New(`it defines nothing; a program has lines such as "galaxy = ap t nil"`)
	}
	p.entry = len(bodies) - 1
	if index, named := indices[entryName]; named {
		p.entry = index
	}
	for line := range strings.Lines(synonyms) {
		name, body, _ := splitDefinition(line) // synonyms has no syntax errors.
		if _, taken := indices[name]; !taken {
			define(name, body, 0)
		}
	}
	for i, body := range bodies {
		var err error
		if p.definitions[i].expression, err = parseExpression(body, indices); err != nil {
			return nil, fmt.Errorf("line %d: %w", p.definitions[i].line, err)
		}
	}
	return p, nil
}

func splitDefinition(line string) (name, body string, err error) {
	name, body, found := strings.Cut(line, "=")
	name = strings.TrimSpace(name)
	_, reserved := primitiveNamed(name)
	switch {
	case !found || len(strings.Fields(name)) != 1:
		return "", "", fmt.Errorf(`expected "name = expression", not %.40q`, line)
	case reserved || name == "ap" || looksNumeric(name):
		return "", "", fmt.Errorf("%.40q is part of the language, and cannot be defined", name)
	}
	return name, body, nil
}

func looksNumeric(word string) bool {
	digits := strings.TrimPrefix(word, "-")
	return digits != "" && digits[0] >= '0' && digits[0] <= '9'
}

// Recognise looks, among the first lines, for the entry or a definition that begins with an application.
func (game) Recognise(file games.File) bool {
	const maxBytes = 64 << 10
	for line := range bytes.Lines(games.PlainText(file.Data[:min(len(file.Data), maxBytes)])) {
		words := strings.Fields(string(line[:min(len(line), 200)]))
		if len(words) >= 3 && words[0][0] != '#' && words[1] == "=" && (words[2] == "ap" || words[0] == entryName) {
			return true
		}
	}
	return false
}
