package honeycomb

import (
	"math/bits"
	"slices"
)

// A matcher is an Aho-Corasick automaton over the phrases.
type matcher struct {
	phrases  []string
	prefixes []prefix
	// words are the strings that the router plays as one step: a filler for each command,
	// each phrase, and each suffix of a phrase.
	words []word
	// statsByPeriod is indexed by a unit's period.
	statsByPeriod [maxRotations + 1]phraseStats
}

// A prefix is a state of the automaton: the longest start of a phrase with which the
// answer ends. Index 0 is the empty prefix.
type prefix struct {
	next [128]uint16
	// completes has the phrases that end here. points is what these phrases earn, without
	// the first-use bonus.
	completes phraseSet
	points    int32
	length    int
	// completions are the words that finish a phrase from this prefix, or from a suffix of
	// it. shortcuts are the completions that can beat starting the phrase again, when there
	// is room to start again.
	completions, shortcuts []uint16
}

// A phraseSet has a bit for each of the problem's phrases.
type phraseSet uint64

func (s phraseSet) count() int { return bits.OnesCount64(uint64(s)) }

// A matchState is the automaton's state, with the phrases used and the points earned.
type matchState struct {
	used   phraseSet
	points int32
	prefix uint16
}

func (s *matcher) read(from matchState, char byte) matchState {
	from.prefix = s.prefixes[from.prefix].next[char&127]
	if to := &s.prefixes[from.prefix]; to.completes != 0 {
		from.points += to.points + firstUseBonus*int32((to.completes&^from.used).count())
		from.used |= to.completes
	}
	return from
}

func (s *matcher) readText(from matchState, text string) matchState {
	for i := range len(text) {
		from = s.read(from, text[i])
	}
	return from
}

func newMatcher(phrases []string, height int) *matcher {
	s := &matcher{phrases: phrases, prefixes: make([]prefix, 1)}
	s.addFillers()
	for i, phrase := range phrases {
		s.addPhrase(phrase, 1<<i)
	}
	s.link()
	for _, period := range []int{1, 2, 3, maxRotations} {
		s.statsByPeriod[period] = s.newPhraseStats(period, height)
	}
	return s
}

func (s *matcher) addPhrase(phrase string, bit phraseSet) {
	at := uint16(0)
	for i := range len(phrase) {
		s.prefixes[at].completions = append(s.prefixes[at].completions, uint16(len(s.words)))
		if descents(phrase[:i]) > 0 || i > 0 && descents(phrase) == 0 {
			s.prefixes[at].shortcuts = append(s.prefixes[at].shortcuts, uint16(len(s.words)))
		}
		s.words = append(s.words, word{text: phrase[i:], phrase: bit, rows: descents(phrase[i:])})
		if s.prefixes[at].next[phrase[i]] == 0 {
			s.prefixes[at].next[phrase[i]] = uint16(len(s.prefixes))
			s.prefixes = append(s.prefixes, prefix{length: i + 1})
		}
		at = s.prefixes[at].next[phrase[i]]
	}
	s.prefixes[at].completes = bit
	s.prefixes[at].points = 2 * int32(len(phrase))
}

// link adds the failure links that turn the trie into the automaton, shortest prefixes
// first.
func (s *matcher) link() {
	type pair struct{ prefix, suffix uint16 }
	for queue := []pair{{}}; len(queue) > 0; queue = queue[1:] {
		at := &s.prefixes[queue[0].prefix]
		suffix := &s.prefixes[queue[0].suffix]
		if queue[0].suffix != 0 {
			at.completes |= suffix.completes
			at.points += suffix.points
			at.completions = slices.Concat(at.completions, suffix.completions)
			at.shortcuts = slices.Concat(at.shortcuts, suffix.shortcuts)
		}
		for char, child := range at.next {
			switch {
			case child == 0:
				at.next[char] = suffix.next[char]
			case at == suffix:
				queue = append(queue, pair{child, 0})
			default:
				queue = append(queue, pair{child, suffix.next[char]})
			}
		}
	}
}
