package known

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/evofarm/evofarm/internal/pattern"
)

// A table is the rows below the header, if there is one, and the columns to read.
type table struct {
	rows        []row
	separator   rune
	name, score int
	// header is nil, and nameTitle empty, if there is no header.
	header    *row
	nameTitle string
}

func readTable(data []byte) (table, error) {
	text, err := decode(data)
	if err != nil {
		return table{}, err
	}
	t := table{score: 1}
	if t.rows, t.separator, err = readRows(text); err != nil {
		return table{}, err
	}
	if len(t.rows) == 0 {
		return table{}, errors.New("is empty; give each problem a line with its name, a tab and its score")
	}
	// Captions may stand above a header. The last row that fits is the header,
	// as a caption with a comma in it looks like one too.
	rows := t.rows
	for i, r := range rows {
		if r.width() > 1 && !r.isHeader() {
			break
		}
		if r.width() > 1 && (t.header == nil || !t.header.hasTitles()) {
			t.header, t.rows = &r, rows[i+1:]
		}
	}
	if t.header == nil {
		return t, nil
	}
	return t, t.pickColumns()
}

var (
	nameTitle  = pattern.Lazy(`^((problem|map|file|instance|task|level|puzzle)s?( ?(name|id))?|name|id)$`)
	scoreTitle = pattern.Lazy(`^((best|known|best known|high|top) ?)?(score|record|best|known|points)s?$`)
	scoreWord  = pattern.Lazy(`\b(score|record|best|known|points)s?\b`)
)

// titled lists the columns whose titles fit, whatever their case and punctuation.
func (r row) titled(pattern *regexp.Regexp) (columns []int) {
	for column, cell := range r.cells {
		words := strings.FieldsFunc(strings.ToLower(cell), func(char rune) bool { return !unicode.IsLetter(char) && !unicode.IsDigit(char) })
		if pattern.MatchString(strings.Join(words, " ")) {
			columns = append(columns, column)
		}
	}
	return columns
}

func (r row) hasTitles() bool { return r.titled(nameTitle()) != nil && r.titled(scoreWord()) != nil }

// isHeader is wary, since a row that is taken for a header goes unread: titles
// that are not known pass only if they cannot be a name with a mistyped score.
func (r row) isHeader() bool {
	if r.hasNumber() {
		return r.titled(nameTitle()) != nil && r.titled(scoreTitle()) != nil && !startsAsNumber().MatchString(r.cell(1))
	}
	return r.hasTitles() || !isNone(r.cell(1)) && !strings.ContainsFunc(r.cell(0)+r.cell(1), unicode.IsDigit)
}

func (t *table) pickColumns() error {
	if names := t.header.titled(nameTitle()); names != nil {
		// An ID beside a name is only a row number.
		t.name = names[max(0, slices.IndexFunc(names, func(column int) bool { return !strings.EqualFold(t.header.cell(column), "id") }))]
	}
	scores := t.header.titled(scoreTitle())
	if scores == nil {
		scores = t.header.titled(scoreWord())
	}
	switch t.score = t.name + 1; {
	case len(scores) == 1 && scores[0] != t.name:
		t.score = scores[0]
	case len(scores) == 1:
		t.name, t.score = 1, 0
	case len(scores) > 1 && !slices.Contains(scores, t.score):
		return faultf(t.header.line, `both %.80q and %.80q could be the scores; put the right one just after the names, or call it alone "score"`,
			t.header.cell(scores[0]), t.header.cell(scores[1]))
	}
	t.nameTitle = strings.ToLower(t.header.cell(t.name))
	return nil
}

func isNone(cell string) bool {
	return slices.Contains([]string{"", "-", "–", "—", "?", "n/a", "#n/a", "na", "none", "null"}, strings.ToLower(cell))
}

func (t table) entries() (entries []entry, _ error) {
	for _, r := range t.rows {
		name, score := r.cell(t.name), r.cell(t.score)
		switch {
		case t.header != nil && name == t.header.cell(t.name) && score == t.header.cell(t.score):
			// Two files were joined.
		case len(r.cells) <= max(t.name, t.score):
			return nil, faultf(r.line, "%.80q has no score; put a tab, comma or semicolon and then the score or -, or start the line with #", r.cell(0))
		case isNone(score):
		case name == "":
			return nil, faultf(r.line, "the score %.80q has no name", score)
		case t.splitsNumber(r):
			return nil, faultf(r.line, "%.40s,%.40s could be one number or two cells; leave the comma out of the number, or add a header that names every column", score, r.cell(t.score+1))
		default:
			entries = append(entries, entry{r.line, name, score})
		}
	}
	return entries, nil
}

var (
	splitNumber    = pattern.Lazy(`^[-+]?[0-9.]+,[0-9.]+$`)
	splitThousands = pattern.Lazy(`^[-+]?[0-9]{1,3},[0-9]{3}(\.[0-9]+)?$`)
)

// splitsNumber reports whether the comma after the score may be a part of it.
func (t table) splitsNumber(r row) bool {
	joined := r.cell(t.score) + "," + r.cell(t.score+1)
	switch {
	case t.separator != ',':
		return false
	case t.header != nil:
		return r.width() > t.header.width() && splitNumber().MatchString(joined)
	}
	return splitThousands().MatchString(joined) || r.width() == t.score+2 && splitNumber().MatchString(joined)
}
