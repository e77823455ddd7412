package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// A reader splits a file into words, and keeps the first fault.
type reader struct {
	lines, words []string
	line         int
	err          error
}

func newReader(data []byte) *reader {
	return &reader{lines: strings.Split(string(games.PlainText(data)), "\n")}
}

func (r *reader) fail(fault string) {
	if r.err == nil {
		r.err = fmt.Errorf("line %d: %s", r.line, fault)
	}
}

// word is empty at the end of the file.
func (r *reader) word() (word string) {
	for ; len(r.words) == 0; r.line++ {
		if r.line == len(r.lines) {
			return ""
		}
		r.words = strings.Fields(r.lines[r.line])
	}
	word, r.words = r.words[0], r.words[1:]
	return word
}

// number returns low after a fault.
func (r *reader) number(what string, low, high int) int32 {
	word := r.word()
	n, err := strconv.Atoi(word)
	if word == "" {
		r.fail("it ends where " + what + " is due")
	}
	if err != nil || n < low || n > high {
		r.fail(fmt.Sprintf("%s is %.20q, and must be from %d to %d", what, word, low, high))
		return int32(low)
	}
	return int32(n)
}

func (r *reader) street(p *problem) int32 {
	name := r.word()
	s, known := p.byName[name]
	if !known {
		r.fail(fmt.Sprintf("there is no street %.40q", name))
	}
	return s
}

func (r *reader) close() error {
	if word := r.word(); word != "" {
		r.fail(fmt.Sprintf("%.20q is after the end", word))
	}
	return r.err
}
