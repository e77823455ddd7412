package honeycomb

import (
	"fmt"
	"slices"
	"strings"
)

// A command is what a character does.
type command uint8

const (
	unknown command = iota
	skipped
	moveWest
	moveEast
	moveSouthWest
	moveSouthEast
	turnClockwise
	turnBack
)

// spellings has the characters of each command, those that phrases seldom use first.
var spellings = [...]string{
	skipped:       "\t\n\r",
	moveWest:      "3p'!.0",
	moveEast:      "2bcefy",
	moveSouthWest: "4aghij",
	moveSouthEast: "5lmno ",
	turnClockwise: "qdrvz1",
	turnBack:      "xkstuw",
}

// commandOf is by lower-case character.
var commandOf = func() (commands [256]command) {
	for c, characters := range spellings {
		for _, char := range characters {
			commands[char] = command(c)
		}
	}
	return commands
}()

func (c command) descends() bool { return c == moveSouthWest || c == moveSouthEast }

// lowerCase leaves alone all that is not ASCII, which is then an unknown command.
func lowerCase(char byte) byte {
	if 'A' <= char && char <= 'Z' {
		return char + 'a' - 'A'
	}
	return char
}

func lowerCased(text string) string {
	lower := []byte(text)
	for i, char := range lower {
		lower[i] = lowerCase(char)
	}
	return string(lower)
}

const (
	phrasesOption = "phrases"
	firstUseBonus = 300
	// A set of phrases is one word, and the automaton's states fit 16 bits.
	mostPhrases   = 63
	longestPhrase = 500
)

// contestPhrases are the 18 of the contest.
var contestPhrases = []string{
	"ei!", "ia! ia!", "r'lyeh", "yuggoth", "tsathoggua", "yogsothoth", "necronomicon", "vigintillion", "cthulhu fhtagn!",
	"ph'nglui mglw'nafh cthulhu r'lyeh wgah'nagl fhtagn.", "in his house at r'lyeh dead cthulhu waits dreaming.",
	"the laundry", "planet 10", "yoyodyne", "monkeyboy", "john bigboote", "blue hades", "case nightmare green",
}

// readPhrases returns the distinct phrases that commands can spell, in lower case.
func readPhrases(given []string) (phrases, warnings []string, err error) {
	isNoCommand := func(char rune) bool { return char > 127 || commandOf[char] <= skipped }
	for _, phrase := range given {
		switch lower := lowerCased(phrase); {
		case len(lower) > longestPhrase:
			return nil, nil, fmt.Errorf("the phrase %.20q... has over %d characters", phrase, longestPhrase)
		case lower == "" || strings.ContainsFunc(lower, isNoCommand):
			warnings = append(warnings, fmt.Sprintf("the phrase %q is not made of commands, and is ignored", phrase))
		case !slices.Contains(phrases, lower):
			phrases = append(phrases, lower)
			if len(phrases) > mostPhrases {
				return nil, nil, fmt.Errorf("there are over %d phrases; leave some out", mostPhrases)
			}
		}
	}
	return phrases, warnings, nil
}
