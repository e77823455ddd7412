package configs

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"
	"unicode"
)

func formatNumber(number float64) string {
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// formatDuration writes 1h where the standard library writes 1h0m0s.
func formatDuration(length time.Duration) string {
	switch {
	case length%time.Hour == 0:
		return strings.TrimSuffix(length.String(), "0m0s")
	case length%time.Minute == 0:
		return strings.TrimSuffix(length.String(), "0s")
	}
	return length.String()
}

// formatList writes YAML, which understands every escape that Go writes.
func formatList(list []string) string {
	quoted := make([]string, len(list))
	for i, item := range list {
		quoted[i] = strconv.Quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func jsonText(text string) json.RawMessage {
	encoded, _ := json.Marshal(text) // A string always encodes.
	return encoded
}

// oneLine makes text safe to put in a comment or a message.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}

// maxNameLength is well above the length of any key.
const maxNameLength = 120

// clip shortens a user's text for a message.
func clip(text string) string {
	if len(text) <= maxNameLength {
		return text
	}
	return strings.ToValidUTF8(text[:maxNameLength], "") + "..."
}
