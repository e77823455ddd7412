package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"time"
)

func scoreText(score *json.Number) string {
	if score == nil {
		return "-"
	}
	return score.String()
}

// pointsText keeps all whole digits, and at least three digits in all. It is empty for nil.
func pointsText(points *float64) string {
	if points == nil {
		return ""
	}
	if *points == math.Trunc(*points) {
		return fmt.Sprintf("%.0f", *points)
	}
	return fmt.Sprintf("%.*f", max(0, 2-int(math.Floor(math.Log10(*points)))), *points)
}

// rounded writes a large count briefly, as in 12.3M.
func rounded(count int64) string {
	value := float64(count)
	unit := ""
	for _, next := range []string{"k", "M", "G", "T", "P", "E"} {
		if value < 999.95 {
			break
		}
		value /= 1000
		unit = next
	}
	if unit == "" {
		return fmt.Sprint(count)
	}
	return fmt.Sprintf("%.1f%s", value, unit)
}

func unlessZero(count int64) string {
	if count == 0 {
		return ""
	}
	return rounded(count)
}

func share(part, whole float64) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*part/whole)
}

func decimalsOf(score string) int {
	_, fraction, _ := strings.Cut(score, ".")
	return len(fraction)
}

func shortHash(hash string) string { return fmt.Sprintf("%.12s", hash) }

// localTime is empty for the zero time.
func localTime(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.Local().Format(time.DateTime)
}

func seconds(length time.Duration) float64 { return float64(length.Milliseconds()) / 1000 }
