// Package plural writes a count with its noun.
package plural

import "fmt"

// Of writes "1 file" or "2 files". The noun's last word must take a plain s.
func Of[Count int | int32 | int64](count Count, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
