package answers

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Numbers reads a text of decimal numbers, with white space between them. Its error names the line.
func Numbers[T Number](text string) (numbers []T, err error) {
	for i, line := range strings.Split(text, "\n") {
		for word := range strings.FieldsSeq(line) {
			var number T
			kind := "a number"
			switch number := any(&number).(type) {
			case *int:
				kind = "a whole number"
				*number, err = strconv.Atoi(word)
			case *float64:
				*number, err = strconv.ParseFloat(word, 64)
			}
			if err != nil || !(math.Abs(float64(number)) <= math.MaxFloat64) {
				return nil, fmt.Errorf("line %d: %.20q is not %s", i+1, word, kind)
			}
			numbers = append(numbers, number)
		}
	}
	return numbers, nil
}
