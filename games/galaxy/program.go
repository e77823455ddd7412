package galaxy

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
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
	// tokens are in the file's own prefix order.
	tokens []token
}

// A token's n is a number, a primitive or the index of a definition.
type token struct {
	kind kind
	n    int64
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
		p.definitions, bodies = append(p.definitions, definition{name: name, line: line}), append(bodies, body)
	}
	number, startLine := 0, 0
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
		name, body, _ := splitDefinition(line) // They are sound.
		if _, taken := indices[name]; !taken {
			define(name, body, 0)
		}
	}
	for i, body := range bodies {
		var err error
		if p.definitions[i].tokens, err = parseExpression(body, indices); err != nil {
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

func parseExpression(text string, indices map[string]int) ([]token, error) {
	tokens := make([]token, 0, strings.Count(text, " "))
	// lacking has, for each open application, how many of its two parts are still to come.
	var lacking []uint8
	for word := range strings.FieldsSeq(text) {
		if len(tokens) > 0 && len(lacking) == 0 {
			return nil, fmt.Errorf(`%.40q follows a whole expression; an "ap" may be missing`, word)
		}
		if word == "ap" {
			if len(lacking) == deepestTerm {
				return nil, fmt.Errorf("the expression nests too deep: the limit is %d levels", deepestTerm)
			}
			tokens, lacking = append(tokens, token{kind: application}), append(lacking, 2)
			continue
		}
		atom, err := parseAtom(word, indices)
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, atom)
		for last := len(lacking) - 1; last >= 0; last-- {
			if lacking[last]--; lacking[last] > 0 {
				break
			}
			lacking = lacking[:last]
		}
	}
	switch {
	case len(tokens) == 0:
		return nil, errors.New(`nothing follows the "="`)
	case len(lacking) > 0:
		return nil, errors.New(`the expression ends early: each "ap" needs two expressions after it`)
	}
	return tokens, nil
}

func parseAtom(word string, indices map[string]int) (token, error) {
	if p, ok := primitiveNamed(word); ok {
		return token{builtin, int64(p)}, nil
	}
	if looksNumeric(word) {
		n, err := strconv.ParseInt(word, 10, 64)
		if err != nil {
			return token{}, fmt.Errorf("%.40q is not a whole number of 64 bits", word)
		}
		return token{number, n}, nil
	}
	if index, defined := indices[word]; defined {
		return token{global, int64(index)}, nil
	}
	return token{}, fmt.Errorf("%.40q is not defined", word)
}

// Recognise looks, among the first lines, for the entry or a definition that begins with an application.
func (game) Recognise(file games.File) bool {
	const glimpse = 64 << 10
	for line := range bytes.Lines(games.PlainText(file.Data[:min(len(file.Data), glimpse)])) {
		words := strings.Fields(string(line[:min(len(line), 200)]))
		if len(words) >= 3 && words[0][0] != '#' && words[1] == "=" && (words[2] == "ap" || words[0] == entryName) {
			return true
		}
	}
	return false
}
