package known

import (
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/text/pattern"
)

var (
	// markdownRule is the line below a table's header.
	markdownRule = pattern.Lazy(`(?m)^[ \t]*\|?[ \t]*:?-+:?[ \t]*(\|[ \t]*:?-+:?[ \t]*)+\|?[ \t]*$`)
	// markdownLink is a whole cell, or the footnote in 146[1](URL) would add a digit.
	markdownLink = pattern.Lazy(`^\[([^\]]*)\]\([^)]*\)$`)
	noMarkup     = strings.NewReplacer("*", "", "`", "", `\_`, "_")
)

// markdownRows returns the rows of a page's tables, as plain text. It leaves out the prose around them.
func markdownRows(text []byte) []row {
	rows := slices.DeleteFunc(splitRows(text, '|'), func(r row) bool {
		return len(r.cells) == 1 || markdownRule().MatchString(strings.Join(r.cells, "|"))
	})
	dropBorder(rows)
	for _, r := range rows {
		for i, cell := range r.cells {
			r.cells[i] = markdownLink().ReplaceAllString(noMarkup.Replace(cell), "$1")
		}
	}
	return rows
}

// dropBorder removes the empty cell before a | that starts every line.
func dropBorder(rows []row) {
	if slices.ContainsFunc(rows, func(r row) bool { return r.cells[0] != "" }) {
		return
	}
	for i := range rows {
		rows[i].cells = rows[i].cells[1:]
	}
}
