package known

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A row is a line that is neither blank nor a comment. Its cells are trimmed.
type row struct {
	line  int
	cells []string
}

func (r row) cell(column int) string {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return ""
}

// width does not count the empty cells with which spreadsheets pad a row.
func (r row) width() int {
	width := len(r.cells)
	for width > 0 && r.cells[width-1] == "" {
		width--
	}
	return width
}

func (r row) hasScore() bool {
	return r.width() > 1 && slices.ContainsFunc(r.cells, func(cell string) bool { return isNumber(cell) || cell != "" && isNone(cell) })
}

// readRows splits the text by the separator that divides the most lines and sets the
// most scores apart or, of two such, by the one that comes first on the lines.
func readRows(text []byte) (rows []row, err error) {
	if markdownRule().Match(text) {
		rows = markdownRows(text)
		return rows, checkQuotes(rows, '|')
	}
	var chosen rune
	bestCount, earliest := -1, 0
	for _, separator := range "\t;,:|" {
		split := splitRows(text, separator)
		count, position := 0, 0
		for _, r := range split {
			if len(r.cells) > 1 {
				count++
				position += len(r.cells[0])
			}
			if r.hasScore() {
				count++
			}
		}
		if count > bestCount || count == bestCount && position < earliest {
			rows = split
			chosen = separator
			bestCount = count
			earliest = position
		}
	}
	if chosen == '|' {
		dropBorder(rows)
	}
	return rows, checkQuotes(rows, chosen)
}

func splitRows(text []byte, separator rune) (rows []row) {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma = separator
	reader.Comment = '#'
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t'
	reader.LazyQuotes = true // So the only error is the end of the text.
	for cells, err := reader.Read(); err == nil; cells, err = reader.Read() {
		for i, cell := range cells {
			cells[i] = norm.NFC.String(strings.TrimFunc(cell, isBlank))
		}
		line, _ := reader.FieldPos(0)
		if slices.Max(cells) != "" && !strings.HasPrefix(cells[0], "#") {
			rows = append(rows, row{line, cells})
		}
	}
	return rows
}

// checkQuotes finds a stray quote that has swallowed the rows after it.
func checkQuotes(rows []row, separator rune) error {
	for _, r := range rows {
		for _, cell := range r.cells {
			if _, rest, spans := strings.Cut(cell, "\n"); spans && slices.ContainsFunc(splitRows([]byte(rest), separator), row.hasScore) {
				return faultf(r.line, "a quote is not closed at the end of its cell; close it or remove it")
			}
		}
	}
	return nil
}

// isBlank includes the invisible characters that come with pasted text.
func isBlank(char rune) bool { return unicode.IsSpace(char) || unicode.Is(unicode.Cf, char) }
