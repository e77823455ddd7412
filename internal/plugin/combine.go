package plugin

import "math/big"

// A Combination makes one score of several.
type Combination int8

// The combinations.
const (
	Sum Combination = iota
	Mean
)

// Combined is the score of a file with these parts, if it has one.
func (m Manifest) Combined(parts []string, scores map[string]int64) (int64, bool) {
	var total, term big.Int
	for _, part := range parts {
		score, solved := scores[part]
		if !solved {
			if m.Unsolved == nil {
				return 0, false
			}
			score = *m.Unsolved
		}
		total.Add(&total, term.SetInt64(score))
	}
	if m.Combine == Mean {
		total.Div(&total, term.SetInt64(int64(len(parts))))
	}
	return total.Int64(), total.IsInt64()
}
