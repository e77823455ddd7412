package honeycomb

import (
	"math/bits"
	"slices"
)

// A speller is an Aho-Corasick automaton over the phrases.
type speller struct {
	phrases []string
	stems   []stem
	// words are all that the router spells as one step: a filler for each command,
	// each phrase, and each rest of a phrase.
	words []word
	// vocabularies are by a unit's period.
	vocabularies [mostTurns + 1]vocabulary
}

// A stem is a state of the automaton: the longest start of a phrase that the
// answer ends with. The first is the empty one.
type stem struct {
	next [128]uint16
	// completes has the phrases that end here, and points what they pay each time.
	completes phraseSet
	points    int32
	length    int
	// sequels are the words that finish a phrase from here, or from a shorter stem.
	// Only shortcuts do better than beginning it afresh, if there is room for that.
	sequels, shortcuts []uint16
}

// A phraseSet has a bit for each of the problem's phrases.
type phraseSet uint64

func (s phraseSet) count() int { return bits.OnesCount64(uint64(s)) }

// A spelling is the automaton's state with what it has earned.
type spelling struct {
	used   phraseSet
	points int32
	stem   uint16
}

func (s *speller) read(from spelling, char byte) spelling {
	from.stem = s.stems[from.stem].next[char&127]
	if to := &s.stems[from.stem]; to.completes != 0 {
		from.points += to.points + firstUseBonus*int32((to.completes&^from.used).count())
		from.used |= to.completes
	}
	return from
}

func (s *speller) readText(from spelling, text string) spelling {
	for i := range len(text) {
		from = s.read(from, text[i])
	}
	return from
}

func newSpeller(phrases []string, height int) *speller {
	s := &speller{phrases: phrases, stems: make([]stem, 1)}
	s.addFillers()
	for i, phrase := range phrases {
		s.addPhrase(phrase, 1<<i)
	}
	s.link()
	for _, period := range []int{1, 2, 3, mostTurns} {
		s.vocabularies[period] = s.newVocabulary(period, height)
	}
	return s
}

func (s *speller) addPhrase(phrase string, bit phraseSet) {
	at := uint16(0)
	for i := range len(phrase) {
		s.stems[at].sequels = append(s.stems[at].sequels, uint16(len(s.words)))
		if descents(phrase[:i]) > 0 || i > 0 && descents(phrase) == 0 {
			s.stems[at].shortcuts = append(s.stems[at].shortcuts, uint16(len(s.words)))
		}
		s.words = append(s.words, word{text: phrase[i:], phrase: bit, rows: descents(phrase[i:])})
		if s.stems[at].next[phrase[i]] == 0 {
			s.stems[at].next[phrase[i]] = uint16(len(s.stems))
			s.stems = append(s.stems, stem{length: i + 1})
		}
		at = s.stems[at].next[phrase[i]]
	}
	s.stems[at].completes = bit
	s.stems[at].points = 2 * int32(len(phrase))
}

// link turns the tree of phrases into the automaton, shortest stems first.
func (s *speller) link() {
	type pair struct{ stem, suffix uint16 }
	for queue := []pair{{}}; len(queue) > 0; queue = queue[1:] {
		at, suffix := &s.stems[queue[0].stem], &s.stems[queue[0].suffix]
		if queue[0].suffix != 0 {
			at.completes = at.completes | suffix.completes
			at.points = at.points + suffix.points
			at.sequels = slices.Concat(at.sequels, suffix.sequels)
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
