package galaxy

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// A token's n is a number, a primitive or the index of a definition.
type token struct {
	kind kind
	n    int64
}

// An expression is tokens in the file's prefix order. Most tokens are applications and
// primitives, which take one byte.
type expression struct {
	codes []code
	// operands has the n of each number and name.
	operands []int64
}

// A code is a primitive, or one of the constants below.
type code uint8

const (
	codeApplication = code(len(primitives)) + iota
	codeNumber
	codeGlobal
)

func (e expression) backward() iter.Seq[token] {
	return func(yield func(token) bool) {
		next := len(e.operands)
		for _, c := range slices.Backward(e.codes) {
			t := token{builtin, int64(c)}
			switch c {
			case codeApplication:
				t = token{kind: application}
			case codeNumber:
				next--
				t = token{number, e.operands[next]}
			case codeGlobal:
				next--
				t = token{global, e.operands[next]}
			}
			if !yield(t) {
				return
			}
		}
	}
}

// fold builds a tree from an expression.
func fold[Node any](e expression, leaf func(token) Node, join func(f, x Node) Node) Node {
	var stack []Node
	for t := range e.backward() {
		if top := len(stack) - 1; t.kind == application {
			stack = append(stack[:top-1], join(stack[top], stack[top-1]))
		} else {
			stack = append(stack, leaf(t))
		}
	}
	return stack[0]
}

// isPair reports whether an expression is cons with two arguments.
func (e expression) isPair() bool {
	return len(e.codes) > 2 && [3]code(e.codes) == [3]code{codeApplication, codeApplication, code(primCons)}
}

func parseExpression(text string, indices map[string]int) (e expression, err error) {
	e.codes = make([]code, 0, strings.Count(text, " "))
	// lacking has, for each open application, how many of its two parts are still to come.
	missingParts := make([]uint8, 0, 64)
	for word, rest := cutWord(text); word != ""; word, rest = cutWord(rest) {
		if len(e.codes) > 0 && len(missingParts) == 0 {
			return e, fmt.Errorf(`%.40q follows a whole expression; an "ap" may be missing`, word)
		}
		if word == "ap" {
			if len(missingParts) == maxTermDepth {
				return e, fmt.Errorf("the expression nests too deep: the limit is %d levels", maxTermDepth)
			}
			e.codes = append(e.codes, codeApplication)
			missingParts = append(missingParts, 2)
			continue
		}
		if err := e.addAtom(word, indices); err != nil {
			return e, err
		}
		for last := len(missingParts) - 1; last >= 0; last-- {
			missingParts[last]--
			if missingParts[last] > 0 {
				break
			}
			missingParts = missingParts[:last]
		}
	}
	switch {
	case len(e.codes) == 0:
		return e, errors.New(`nothing follows the "="`)
	case len(missingParts) > 0:
		return e, errors.New(`the expression ends early: each "ap" needs two expressions after it`)
	}
	return e, nil
}

// cutWord is several times faster than strings.FieldsSeq, and parsing takes much of a
// short run's time.
func cutWord(text string) (word, rest string) {
	start := 0
	for start < len(text) && text[start] <= ' ' {
		start++
	}
	end := start
	for end < len(text) && text[end] > ' ' {
		end++
	}
	return text[start:end], text[end:]
}

func (e *expression) addAtom(word string, indices map[string]int) error {
	if looksNumeric(word) {
		n, err := strconv.ParseInt(word, 10, 64)
		if err != nil {
			return fmt.Errorf("%.40q is not a whole number of 64 bits", word)
		}
		e.codes = append(e.codes, codeNumber)
		e.operands = append(e.operands, n)
	} else if p, ok := primitiveNamed(word); ok {
		e.codes = append(e.codes, code(p))
	} else if index, defined := indices[word]; defined {
		e.codes = append(e.codes, codeGlobal)
		e.operands = append(e.operands, int64(index))
	} else {
		return fmt.Errorf("%.40q is not defined", word)
	}
	return nil
}
