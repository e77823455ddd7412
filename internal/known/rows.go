package known

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/pattern"
)

// A row is a line that is neither blank nor a comment, with its cells trimmed.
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

func (r row) hasNumber() bool { return slices.ContainsFunc(r.cells, startsAsNumber().MatchString) }

// separatorHint is a first line that Excel obeys.
var separatorHint = pattern.Lazy(`\A"?sep=."?\n`)

func decode(data []byte) ([]byte, error) {
	text := games.PlainText(data)
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("is not text; save it as CSV or with tabs")
	}
	text = separatorHint().ReplaceAll(text, []byte("\n"))
	if utf8.Valid(text) {
		return text, nil
	}
	// This is what Excel's plain "CSV" is in much of the world.
	return charmap.Windows1252.NewDecoder().Bytes(text)
}

// readRows splits the text by the separator that sets a number apart on the
// most lines, since notes and numbers may well contain the other two.
func readRows(text []byte) (rows []row, separator rune, err error) {
	most := -1
	for _, candidate := range "\t;," {
		split, fit := splitRows(text, candidate), 0
		for _, r := range split {
			if len(r.cells) > 1 {
				fit++
				if r.hasNumber() {
					fit++
				}
			}
		}
		if fit > most {
			rows, separator, most = split, candidate, fit
		}
	}
	return rows, separator, checkQuotes(text, separator, rows)
}

func newReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.Comment, reader.FieldsPerRecord = separator, '#', -1
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

func splitRows(text []byte, separator rune) (rows []row) {
	reader := newReader(text, separator)
	reader.LazyQuotes = true // So the only error is the end of the text.
	for cells, err := reader.Read(); err == nil; cells, err = reader.Read() {
		for i, cell := range cells {
			cells[i] = norm.NFC.String(strings.TrimFunc(cell, isBlank))
		}
		line, _ := reader.FieldPos(0)
		if r := (row{line, cells}); r.width() > 0 && !strings.HasPrefix(cells[0], "#") {
			rows = append(rows, r)
		}
	}
	return rows
}

// isBlank includes the invisible characters that come with pasted text.
func isBlank(char rune) bool { return unicode.IsSpace(char) || unicode.Is(unicode.Cf, char) }

// checkQuotes finds a stray quote that has swallowed the lines after it.
func checkQuotes(text []byte, separator rune, rows []row) error {
	spansLines := map[int]bool{}
	for _, r := range rows {
		spansLines[r.line] = slices.ContainsFunc(r.cells, func(cell string) bool { return strings.Contains(cell, "\n") })
	}
	for strict := newReader(text, separator); ; {
		_, err := strict.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if broken, ok := errors.AsType[*csv.ParseError](err); ok && spansLines[broken.StartLine] {
			return faultf(broken.StartLine, "a quote is not closed at the end of its cell; close it or remove it")
		}
	}
}
