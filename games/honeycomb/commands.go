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
	turnCounterClockwise
)

// commandCharacters has the characters of each command. The character that phrases use
// least comes first.
var commandCharacters = [...]string{
	skipped:              "\t\n\r",
	moveWest:             "3p'!.0",
	moveEast:             "2bcefy",
	moveSouthWest:        "4aghij",
	moveSouthEast:        "5lmno ",
	turnClockwise:        "qdrvz1",
	turnCounterClockwise: "xkstuw",
}

// commandOf is indexed by lower-case character.
var commandOf = func() (commands [256]command) {
	for c, characters := range commandCharacters {
		for _, char := range characters {
			commands[char] = command(c)
		}
	}
	return commands
}()

func (c command) descends() bool { return c == moveSouthWest || c == moveSouthEast }

// lowerCase changes only ASCII letters, so any other letter stays an unknown command.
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
	// These limits let a phraseSet fit in 64 bits, and the index of a prefix in 16 bits.
	maxPhrases      = 63
	maxPhraseLength = 500
)

// contestPhrases are the contest's 18 phrases of power.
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
		case len(lower) > maxPhraseLength:
			return nil, nil, fmt.Errorf("the phrase %.20q... has over %d characters", phrase, maxPhraseLength)
		case lower == "" || strings.ContainsFunc(lower, isNoCommand):
			warnings = append(warnings, fmt.Sprintf("the phrase %q is not made of commands, and is ignored", phrase))
		case !slices.Contains(phrases, lower):
			phrases = append(phrases, lower)
			if len(phrases) > maxPhrases {
				return nil, nil, fmt.Errorf("there are over %d phrases; leave some out", maxPhrases)
			}
		}
	}
	return phrases, warnings, nil
}
