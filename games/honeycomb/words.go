package honeycomb

import (
	"math/bits"
	"slices"
	"strings"
)

// A word is a string that the router plays as one step.
type word struct {
	text string
	// phrase is the phrase that the word finishes. A filler finishes none.
	phrase phraseSet
	// rows is how many rows down the word moves a unit.
	rows int
	// slide is -1 or 1 for a sideways filler whose character is in no phrase. Such a filler
	// can be repeated without affecting any phrase.
	slide int
}

// The first words are the fillers: one single character for each command.
const fillers = int(turnCounterClockwise-moveWest) + 1

func (s *matcher) addFillers() {
	for c := moveWest; c <= turnCounterClockwise; c++ {
		neutral := strings.IndexFunc(commandCharacters[c], func(char rune) bool {
			return !slices.ContainsFunc(s.phrases, func(phrase string) bool { return strings.ContainsRune(phrase, char) })
		})
		filler := word{text: commandCharacters[c][max(0, neutral):][:1]}
		if neutral >= 0 && c <= moveEast {
			filler.slide = moveOffsets[c].q
		}
		s.words = append(s.words, filler)
	}
}

// phraseStats says how useful the phrases are to units of one period.
type phraseStats struct {
	// efficient has the phrases that are worth repeating. A unit can fall only a limited
	// number of rows, and these phrases earn nearly the most points for each row.
	efficient phraseSet
	// pointsPerRow estimates the points that a long fall earns for each row.
	pointsPerRow float64
	// prefixValues is indexed by the matcher's prefix when the unit spawns.
	prefixValues []prefixValue
}

// A prefixValue is what a unit can gain from the prefix that the previous unit has
// spelled.
type prefixValue struct {
	// headStart is the gain from finishing an efficient phrase, compared with starting the
	// phrase again.
	headStart float64
	// feasible has the phrases that begin with the prefix, and that the unit can continue.
	feasible phraseSet
	length   int
}

// goalPhrase returns 1 plus the index of an unused phrase that is partly spelled, or 0
// if there is none.
func (o *prefixValue) goalPhrase(used phraseSet) int {
	if unused := o.feasible &^ used; unused != 0 {
		return 1 + bits.TrailingZeros64(uint64(unused))
	}
	return 0
}

// newPrefixValue rates the prefix at. resumable says, for each word, whether a new unit
// can spell the word.
func (s *matcher) newPrefixValue(at *prefix, v *phraseStats, resumable []bool) prefixValue {
	o := prefixValue{length: at.length}
	for _, w := range at.completions {
		word := &s.words[w]
		phrase := s.phrases[bits.TrailingZeros64(uint64(word.phrase))]
		if len(word.text) == len(phrase) || !resumable[w] {
			continue
		}
		if word.phrase&v.efficient != 0 {
			o.headStart = max(o.headStart, 2*float64(len(phrase))-v.pointsPerRow*float64(word.rows))
		}
		if at.length > 1 && len(phrase)-len(word.text) == at.length {
			o.feasible |= word.phrase
		}
	}
	return o
}

// minEfficiency is the lowest points per row of an efficient phrase, as a share of the
// best phrase's. Several phrases are needed, to get round obstacles and to use the last
// rows of a fall.
const minEfficiency = 0.7

func (s *matcher) newPhraseStats(period, height int) (v phraseStats) {
	rates := make([]float64, len(s.phrases))
	for i, phrase := range s.phrases {
		rows := descents(phrase[overlap(phrase):])
		switch {
		case rows == 0:
			v.efficient |= 1 << i
		case spellable(phrase, period, len(phrase)):
			rates[i] = 2 * float64(len(phrase)) / float64(rows)
			v.pointsPerRow = max(v.pointsPerRow, rates[i])
		}
	}
	for i, rate := range rates {
		if rate > 0 && rate >= minEfficiency*v.pointsPerRow {
			v.efficient |= 1 << i
		}
	}
	resumable := make([]bool, len(s.words))
	for w, word := range s.words {
		// Check only half the board's height: a later unit will spell the rest of a long
		// phrase.
		resumable[w] = spellable(word.text, period, height/2+1)
	}
	for i := range s.prefixes {
		v.prefixValues = append(v.prefixValues, s.newPrefixValue(&s.prefixes[i], &v, resumable))
	}
	return v
}

func descents(text string) (rows int) {
	for i := range len(text) {
		if commandOf[text[i]].descends() {
			rows++
		}
	}
	return rows
}

// overlap returns the length of the longest proper suffix of phrase that is also a
// prefix.
func overlap(phrase string) int {
	for length := len(phrase) - 1; length > 0; length-- {
		if strings.HasSuffix(phrase, phrase[:length]) {
			return length
		}
	}
	return 0
}

// spellable reports whether one unit on an empty board can spell text without repeating
// a position. It checks only as far as the given number of rows down.
func spellable(text string, period, rows int) bool {
	// heldIn has, by column and turn, the last row in which the unit was there.
	heldIn := make([][maxRotations]int16, 2*len(text)+1)
	at := pose{x: len(text), y: 1}
	for i := range len(text) {
		heldIn[at.x][at.rotation] = int16(at.y)
		at = at.after(commandOf[text[i]], period)
		if at.y > 1+rows {
			break
		}
		if int(heldIn[at.x][at.rotation]) == at.y {
			return false
		}
	}
	return true
}
