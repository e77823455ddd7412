package honeycomb

import (
	"math/bits"
	"slices"
	"strings"
)

// A word is some characters that the router spells as one step.
type word struct {
	text string
	// phrase is the one that it finishes. A filler has none.
	phrase phraseSet
	// rows is how far down the rest of a phrase goes.
	rows int
	// slide is -1 or 1 for a sideways filler that is in no phrase, and so may be
	// repeated at will.
	slide int
}

// The first words are the fillers, one for each command.
const fillers = int(turnBack-moveWest) + 1

func (s *speller) addFillers() {
	for c := moveWest; c <= turnBack; c++ {
		neutral := strings.IndexFunc(spellings[c], func(char rune) bool {
			return !slices.ContainsFunc(s.phrases, func(phrase string) bool { return strings.ContainsRune(phrase, char) })
		})
		filler := word{text: spellings[c][max(0, neutral):][:1]}
		if neutral >= 0 && c <= moveEast {
			filler.slide = strides[c].q
		}
		s.words = append(s.words, filler)
	}
}

// A vocabulary is the phrases as units of one period can use them.
type vocabulary struct {
	// thrifty are those that are worth repeating. Rows to fall are what a unit
	// is short of, so these pay nearly the most for each.
	thrifty phraseSet
	// pointsPerRow is about what a long fall earns.
	pointsPerRow float64
	// outlooks are by the stem at which the unit spawns.
	outlooks []outlook
}

// An outlook is what a unit can make of the stem that the one before has left.
type outlook struct {
	// headStart is what finishing a thrifty phrase gains over beginning afresh.
	headStart float64
	// feasible has the phrases that begin so, and that the unit can go on with.
	feasible phraseSet
	length   int
}

// aim returns an unused phrase that is under way, counting from 1, or 0.
func (o *outlook) aim(used phraseSet) int {
	if wanted := o.feasible &^ used; wanted != 0 {
		return 1 + bits.TrailingZeros64(uint64(wanted))
	}
	return 0
}

// newOutlook is told, by word, whether a new unit can go on with it.
func (s *speller) newOutlook(at *stem, v *vocabulary, resumable []bool) outlook {
	o := outlook{length: at.length}
	for _, w := range at.sequels {
		word := &s.words[w]
		phrase := s.phrases[bits.TrailingZeros64(uint64(word.phrase))]
		if len(word.text) == len(phrase) || !resumable[w] {
			continue
		}
		if word.phrase&v.thrifty != 0 {
			o.headStart = max(o.headStart, 2*float64(len(phrase))-v.pointsPerRow*float64(word.rows))
		}
		if at.length > 1 && len(phrase)-len(word.text) == at.length {
			o.feasible |= word.phrase
		}
	}
	return o
}

// thrift is the least that a thrifty phrase pays, as a share of the most. Several
// are needed, to get round obstacles and to use the last rows of a fall.
const thrift = 0.7

func (s *speller) newVocabulary(period, height int) (v vocabulary) {
	rates := make([]float64, len(s.phrases))
	for i, phrase := range s.phrases {
		rows := descents(phrase[overlap(phrase):])
		switch {
		case rows == 0:
			v.thrifty |= 1 << i
		case spellable(phrase, period, len(phrase)):
			rates[i] = 2 * float64(len(phrase)) / float64(rows)
			v.pointsPerRow = max(v.pointsPerRow, rates[i])
		}
	}
	for i, rate := range rates {
		if rate > 0 && rate >= thrift*v.pointsPerRow {
			v.thrifty |= 1 << i
		}
	}
	resumable := make([]bool, len(s.words))
	for w, word := range s.words {
		// A long phrase will be a later unit's before its end.
		resumable[w] = spellable(word.text, period, height/2+1)
	}
	for i := range s.stems {
		v.outlooks = append(v.outlooks, s.newOutlook(&s.stems[i], &v, resumable))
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

// overlap is how much of a phrase's end can begin its next repeat.
func overlap(phrase string) int {
	for length := len(phrase) - 1; length > 0; length-- {
		if strings.HasSuffix(phrase, phrase[:length]) {
			return length
		}
	}
	return 0
}

// spellable reports whether one unit in open space can spell a text, or as much of it as goes down so many rows.
func spellable(text string, period, rows int) bool {
	// heldIn has, by column and turn, the last row in which the unit was there.
	heldIn := make([][mostTurns]int16, 2*len(text)+1)
	at := pose{x: len(text), y: 1}
	for i := range len(text) {
		heldIn[at.x][at.turn] = int16(at.y)
		at = at.after(commandOf[text[i]], period)
		if at.y > 1+rows {
			break
		}
		if int(heldIn[at.x][at.turn]) == at.y {
			return false
		}
	}
	return true
}
