package known

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evofarm/evofarm/internal/text/pattern"
)

// These match a title in lower case, with spaces for its punctuation.
var (
	nameTitle = pattern.Lazy(`^((problem|map|file|instance|task|level|puzzle)s?( ?(name|id|path|file))?|name)$`)
	// labelTitle is for numbers that are never scores.
	labelTitle = pattern.Lazy(`^(id|no|index|rank|year|date)$`)
	// recordTitle says outright that a column has the known scores.
	recordTitle = pattern.Lazy(`^(best|known|best known|record)( score)?$`)
	// scoreTitle tells a key of one problem's JSON object from a problem's name.
	scoreTitle = pattern.Lazy(`score|^(best|known|record|cost|points|value)`)
	// rivalTitle matches a recordTitle, and any title that casts doubt on one beside it.
	rivalTitle = pattern.Lazy(`^best|best$|known|record|top|lead|high|opt|win|first`)
)

// A table is the rows below the header, and the columns to read.
type table struct {
	// header has no cells if there is none.
	header      row
	rows        []row
	name, score int
}

// readTable takes the scores from the column that has the given title or number, if one is given.
func readTable(fileName string, text []byte, column string) (table, error) {
	read := readText
	if isJSON(fileName, text) {
		read = readJSON
	}
	t, err := read(text)
	if err != nil {
		return table{}, err
	}
	t.name = t.nameColumn()
	if column != "" {
		t.score, err = t.chosenColumn(column)
	} else {
		t.score, err = t.onlyScoreColumn()
	}
	return t, err
}

func readText(text []byte) (table, error) {
	rows, err := readRows(text)
	if err != nil {
		return table{}, err
	}
	if len(rows) == 0 {
		return table{}, errors.New("is empty; give each problem a line with its name, a tab and its score")
	}
	t := table{rows: rows}
	t.findHeader()
	return t, nil
}

// findHeader takes the first row that titles the names or else the last row of
// words above the scores. Captions may stand above it.
func (t *table) findHeader() {
	rows := t.rows
	for i, r := range rows {
		titled := r.width() > 1 && slices.ContainsFunc(r.cells, func(cell string) bool { return nameTitle().MatchString(plainTitle(cell)) })
		if r.hasScore() && (!titled || r.width() == 2) {
			return
		}
		// A row with a digit may be a name with a mistyped score, which must not go unread.
		if titled || r.width() > 1 && !strings.ContainsFunc(r.cell(0)+r.cell(1), unicode.IsDigit) {
			t.header = r
			t.rows = rows[i+1:]
		}
		if titled {
			return
		}
	}
}

func plainTitle(cell string) string {
	words := strings.FieldsFunc(strings.ToLower(cell), func(char rune) bool { return !unicode.IsLetter(char) && !unicode.IsDigit(char) })
	return strings.Join(words, " ")
}

func (t table) title(column int) string {
	if t.header.cell(column) == "#" {
		return "no"
	}
	return plainTitle(t.header.cell(column))
}

// nameColumn is the first, unless a title says otherwise.
func (t table) nameColumn() int {
	for column := range t.header.cells {
		if nameTitle().MatchString(t.title(column)) {
			return column
		}
	}
	if first := t.title(0); first == "score" || first == "rank" || recordTitle().MatchString(first) {
		return 1
	}
	return 0
}

func (t table) width() int {
	width := len(t.header.cells)
	for _, r := range t.rows {
		width = max(width, r.width())
	}
	return width
}

// chosenColumn finds the column that known_column names.
func (t table) chosenColumn(choice string) (int, error) {
	var all, found []int
	for column := range t.width() {
		if column == t.name {
			continue
		}
		all = append(all, column)
		if strings.EqualFold(t.header.cell(column), strings.TrimSpace(choice)) {
			found = append(found, column)
		}
	}
	if number, err := strconv.Atoi(choice); err == nil && found == nil && slices.Contains(all, number-1) {
		return number - 1, nil
	}
	if len(found) != 1 {
		return 0, fmt.Errorf("known_column is %.80q, which is not the title or number of exactly one of these columns: %s", choice, t.describe(all))
	}
	return found[0], nil
}

// onlyScoreColumn finds the one column that can have the scores.
func (t table) onlyScoreColumn() (int, error) {
	var candidates, records []int
	for column := range t.width() {
		title := t.title(column)
		if column == t.name || labelTitle().MatchString(title) || !recordTitle().MatchString(title) && !t.mayHaveScores(column) {
			continue
		}
		candidates = append(candidates, column)
		if rivalTitle().MatchString(title) {
			records = append(records, column)
		}
	}
	switch {
	case len(candidates) == 0:
		return t.name + 1, nil // Its cells then get their own errors.
	case len(candidates) == 1:
		return candidates[0], nil
	case len(records) == 1 && recordTitle().MatchString(t.title(records[0])):
		return records[0], nil
	}
	return 0, fmt.Errorf("several columns could have the known scores: %s; set the key known_column to the title or number of the right one", t.describe(candidates))
}

// mayHaveScores also counts a column of flawed or missing scores, such as "146 (shared)",
// which must not leave another column to be read in its place.
func (t table) mayHaveScores(column int) bool {
	filled, words := false, false
	for _, r := range t.rows {
		cell := r.cell(column)
		if isNumber(cell) {
			return true
		}
		filled = filled || cell != ""
		words = words || !isNone(cell) && !startsAsNumber().MatchString(cell)
	}
	return filled && !words
}

func (t table) describe(columns []int) string {
	var names []string
	for _, column := range columns {
		name := fmt.Sprint("column ", column+1)
		if title := t.header.cell(column); title != "" {
			name = fmt.Sprintf("%.80q (%s)", title, name)
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

func isNone(cell string) bool {
	return slices.Contains([]string{"", "-", "–", "—", "?", "n/a", "#n/a", "na", "none", "null"}, strings.ToLower(cell))
}

func (t table) scoreRows() (scoreRows []scoreRow, _ error) {
	for _, r := range t.rows {
		name := r.cell(t.name)
		score := r.cell(t.score)
		switch {
		case slices.Equal(r.cells, t.header.cells):
			// Two files were joined.
		case !utf8.ValidString(name):
			return nil, faultf(r.line, "the text is not UTF-8; save the file as CSV UTF-8")
		case len(r.cells) == 1:
			return nil, faultf(r.line, "%.80q has no score; put a tab or a comma and then the score or -, or start the line with #", r.cell(0))
		case isNone(score):
		case name == "":
			return nil, faultf(r.line, "the score %.80q has no name", score)
		case r.width() > len(t.header.cells) && t.header.cells != nil && isNumber(r.cell(t.score+1)):
			return nil, faultf(r.line, "there are more cells than titles, so %.40s and %.40s could be one number; leave its comma out", score, r.cell(t.score+1))
		default:
			scoreRows = append(scoreRows, scoreRow{r.line, name, score})
		}
	}
	return scoreRows, nil
}
