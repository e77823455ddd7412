package known

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/evofarm/evofarm/internal/text/pattern"
)

var (
	// startsAsNumber leaves out dates and times.
	startsAsNumber = pattern.Lazy(`^[-+−]?[0-9][0-9.,]*($|[^-/:0-9.,])`)
	// Each gives a number's sign, whole part and fraction.
	withPoint = pattern.Lazy(`^([-+]?)([0-9]+|[1-9][0-9]{0,2}(?:(?:,[0-9]{3})+|(?: [0-9]{3})+))(?:\.([0-9]+))?$`)
	withComma = pattern.Lazy(`^([-+]?)([0-9]+|[1-9][0-9]{0,2}(?:(?:\.[0-9]{3})+|(?: [0-9]{3})+))(?:,([0-9]+))?$`)

	plainSigns = strings.NewReplacer("−", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "'", " ", "’", " ")
	noGroups   = strings.NewReplacer(",", "", ".", "", " ", "")
)

// maxNumberLength is far beyond any int64 with a decimal point in it.
const maxNumberLength = 64

// readAs gives a number in its one shortest form, or nothing if it does not fit.
func readAs(notation *regexp.Regexp, text string) json.Number {
	if len(text) > maxNumberLength {
		return ""
	}
	parts := notation.FindStringSubmatch(plainSigns.Replace(text))
	if parts == nil {
		return ""
	}
	number := cmp.Or(strings.TrimLeft(noGroups.Replace(parts[2]), "0"), "0")
	if fraction := strings.TrimRight(parts[3], "0"); fraction != "" {
		number += "." + fraction
	}
	if parts[1] == "-" && number != "0" {
		number = "-" + number
	}
	return json.Number(number)
}

func isNumber(text string) bool {
	return readAs(withPoint(), text) != "" || readAs(withComma(), text) != ""
}

// A style is the decimal marks that a file's unambiguous numbers show it to use.
type style struct{ point, comma bool }

func styleOf(scoreRows []scoreRow) (s style) {
	for _, e := range scoreRows {
		point := readAs(withPoint(), e.score) != ""
		comma := readAs(withComma(), e.score) != ""
		s.point = s.point || point && !comma
		s.comma = s.comma || comma && !point
	}
	return s
}

// read takes 1,234 or 1.234 only if the other numbers show what it means.
func (s style) read(text string) (json.Number, error) {
	point := readAs(withPoint(), text)
	comma := readAs(withComma(), text)
	switch {
	case point == "" && comma == "":
		return "", fmt.Errorf("%.80q is not a plain number; write it in full, like 1234 or -12.5, or - for none", text)
	case point == "" || comma == "" || point == comma:
		return cmp.Or(point, comma), nil
	case s.point && !s.comma:
		return point, nil
	case s.comma && !s.point:
		return comma, nil
	}
	return "", fmt.Errorf("%q is ambiguous; write %s, or %s0 if it has decimals", text, noGroups.Replace(text), strings.ReplaceAll(text, ",", "."))
}
