package lifter

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const (
	// maxValue is larger than any count of turns or rows, and keeps sums within 32 bits.
	maxValue = 1_000_000_000
	// maxWarnings is how many ignored lines are named one by one.
	maxWarnings = 5
)

// numberKeys finds the field that each numeric key sets.
var numberKeys = map[string]func(*mine) *int{
	"water":      func(m *mine) *int { return &m.water },
	"flooding":   func(m *mine) *int { return &m.flooding },
	"waterproof": func(m *mine) *int { return &m.waterproof },
	"growth":     func(m *mine) *int { return &m.growth },
	"razors":     func(m *mine) *int { return &m.razors },
}

const trampolineKey = "trampoline"

func isMetadataKey(word string) bool {
	key := strings.ToLower(word)
	return key == trampolineKey || numberKeys[key] != nil
}

// A link is a Trampoline line.
type link struct {
	target cell
	line   int
}

func (p *parser) readMetadata(ctx context.Context, metadata section) error {
	line := metadata.firstLine
	for text := range bytes.Lines(metadata.text) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := p.readItem(leadingWords(text), line); err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
		line++
	}
	return nil
}

func (p *parser) readItem(words []string, line int) error {
	if len(words) == 0 {
		return nil
	}
	key := strings.ToLower(words[0])
	if key == trampolineKey {
		return p.readLink(words, line)
	}
	field, known := numberKeys[key]
	if !known {
		p.ignore(line, "ignored unknown metadata %.40q", words[0])
		return nil
	}
	if len(words) != 2 {
		return fmt.Errorf(`%s takes one number, as in "%[1]s 10"`, words[0])
	}
	value, err := strconv.Atoi(words[1])
	if err != nil || value < 0 || value > maxValue {
		return fmt.Errorf("%s must be a whole number from 0 to %d, not %.40q", words[0], maxValue, words[1])
	}
	*field(p.mine) = value
	return nil
}

func (p *parser) readLink(words []string, line int) error {
	if len(words) != 4 || !strings.EqualFold(words[2], "targets") {
		return errors.New(`a trampoline's line must read like "Trampoline A targets 1"`)
	}
	name := strings.ToUpper(words[1])
	target := words[3]
	if len(name) != 1 || !cell(name[0]).isTrampoline() {
		return fmt.Errorf("a trampoline is a letter from A to I, not %.40q", words[1])
	}
	if len(target) != 1 || !cell(target[0]).isTarget() {
		return fmt.Errorf("a target is a digit from 1 to 9, not %.40q", target)
	}
	p.links[cell(name[0])] = link{target: cell(target[0]), line: line}
	return nil
}

// ignore adds a warning about a line that has no effect on the mine.
func (p *parser) ignore(line int, format string, args ...any) {
	p.ignored++
	if p.ignored <= maxWarnings {
		p.warnings = append(p.warnings, fmt.Sprintf("line %d: %s", line, fmt.Sprintf(format, args...)))
	}
}

// leadingWords returns at most five words of line: one more than the longest valid line
// has.
func leadingWords(line []byte) []string {
	var words []string
	for word := range bytes.FieldsSeq(line) {
		words = append(words, string(word))
		if len(words) > 4 {
			break
		}
	}
	return words
}
