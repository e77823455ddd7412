// Package plural writes a count with its noun.
package plural

import (
	"fmt"
	"strings"
)

// Of writes "1 file", "2 files" or "2 matches". The noun's last word must take a plain s, or end in "ch".
func Of[Count int | int32 | int64](count Count, noun string) string {
	if count != 1 {
		if strings.HasSuffix(noun, "ch") {
			noun += "e"
		}
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
