// Package known reads a file of the best known score for each problem, in the
// forms that people and spreadsheets give it.
package known

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/text/pattern"
	"github.com/evofarm/evofarm/internal/text/textcheck"
)

// Scores are by the name in the file: that of a problem or of its file, either
// of which may follow "GAME/". A name that has a folder is also listed under anyFolder.
type Scores map[string]json.Number

// anyFolder stands in front of a name in place of its folder.
const anyFolder = "*/"

// Of finds the score of a problem file, in any letter case. A name's folder is
// ignored, unless it is named after one of all the games.
func (s Scores) Of(all problemfile.Catalogue, game, fileName string) (score json.Number, listed bool) {
	for _, folder := range []string{game + "/", ""} {
		if score, listed = s.under(folder, fileName); listed {
			return score, true
		}
	}
	score, listed = s.under(anyFolder, fileName)
	if !listed {
		return "", false
	}
	for _, other := range all.Infos() {
		if _, taken := s.under(other.Name+"/", fileName); taken {
			return "", false
		}
	}
	return score, true
}

func (s Scores) under(folder, fileName string) (score json.Number, listed bool) {
	for _, name := range []string{folder + norm.NFC.String(fileName), folder + problemfile.ProblemName(fileName)} {
		for _, spelling := range []string{name, strings.ToLower(name)} {
			if score, listed = s[spelling]; listed {
				return score, true
			}
		}
	}
	return "", false
}

// A fault is what is wrong with one line.
type fault struct {
	line  int
	cause string
}

func (f fault) Error() string { return fmt.Sprintf("%d: %s", f.line, f.cause) }

func faultf(line int, format string, args ...any) error {
	return fault{line, fmt.Sprintf(format, args...)}
}

// Parse reads a file's content. column is the title or number of the column of
// scores, or empty. The error is a problemfile.ErrUnusable that gives the file, the line and the cause.
func Parse(fileName string, data []byte, column string) (Scores, error) {
	scores, err := parse(fileName, data, column)
	if at, ok := errors.AsType[fault](err); ok {
		fileName = fmt.Sprintf("%s:%d", fileName, at.line)
		err = errors.New(at.cause)
	}
	if err != nil {
		return nil, problemfile.Unusable(fileName, err)
	}
	return scores, nil
}

// A scoreRow is a row that has a score.
type scoreRow struct {
	line        int
	name, score string
}

func parse(fileName string, data []byte, column string) (Scores, error) {
	text := games.PlainText(data)
	if zero := textcheck.ZeroByte(text); zero != nil {
		return nil, faultf(zero.Line, "the text is not UTF-8: %v", zero)
	}
	t, err := readTable(fileName, text, column)
	if err != nil {
		return nil, err
	}
	scoreRows, err := t.scoreRows()
	if err != nil {
		return nil, err
	}
	style := styleOf(scoreRows)
	scores := Scores{}
	lines := map[string]int{}
	for _, e := range scoreRows {
		score, err := style.read(e.score)
		if err != nil {
			return nil, faultf(e.line, "the score of %.80q: %v", e.name, err)
		}
		if earlier, listed := scores[e.name]; listed && earlier != score {
			return nil, faultf(e.line, "%.80q has the score %s here and %s on line %d; keep one", e.name, score, earlier, lines[e.name])
		}
		scores[e.name] = score
		lines[e.name] = e.line
	}
	for _, e := range scoreRows {
		stem := strings.TrimSuffix(e.name, path.Ext(e.name))
		if other, listed := scores[stem]; listed && other != scores[e.name] && fileEnding().MatchString(e.name) {
			return nil, faultf(e.line, "%.80q has the score %s here and, as %.80q, %s on line %d; keep one or, if they are two problems, give both their files' whole names",
				e.name, scores[e.name], stem, other, lines[stem])
		}
	}
	scores.nameNumbers(scoreRows, strings.ToLower(t.header.cell(t.name)))
	scores.shortenPaths(scoreRows)
	scores.addLowerCase()
	return scores, nil
}

var (
	fileEnding = pattern.Lazy(`\.[A-Za-z][A-Za-z0-9]*$`)
	digitsOnly = pattern.Lazy(`^[0-9]+$`)
)

// shortenPaths lists each path by its last folder and under anyFolder, unless that would give one name two scores.
func (s Scores) shortenPaths(scoreRows []scoreRow) {
	short := map[string][]json.Number{}
	for _, e := range scoreRows {
		if folder, base := path.Split(strings.ReplaceAll(e.name, `\`, "/")); folder != "" {
			for _, name := range []string{path.Base(folder) + "/" + base, anyFolder + base} {
				short[name] = append(short[name], s[e.name])
			}
		}
	}
	// A row for a.txt and a row for a both fit the file a.txt.
	bare, ended := map[string][]json.Number{}, map[string][]json.Number{}
	stem := func(name string) string { return strings.ToLower(fileEnding().ReplaceAllString(name, "")) }
	for name, scores := range short {
		bare[strings.ToLower(name)] = append(bare[strings.ToLower(name)], scores...)
		if fileEnding().MatchString(name) {
			ended[stem(name)] = append(ended[stem(name)], scores...)
		}
	}
	for name, scores := range short {
		rivals := ended[strings.ToLower(name)]
		if fileEnding().MatchString(name) {
			rivals = slices.Concat(rivals, bare[stem(name)])
		}
		if s[name] == "" && len(slices.Compact(slices.Concat(scores, rivals))) == 1 {
			s[name] = scores[0]
		}
	}
}

// addLowerCase lets Quarry stand for quarry, unless letter case alone tells two rows apart.
func (s Scores) addLowerCase() {
	spellings := map[string][]string{}
	for name := range s {
		spellings[strings.ToLower(name)] = append(spellings[strings.ToLower(name)], name)
	}
	for lower, names := range spellings {
		if len(names) == 1 {
			s[lower] = s[names[0]]
		}
	}
}

// nameNumbers lets 7 under the title "problem" stand for problem_7, as contests'
// leaderboards have it.
func (s Scores) nameNumbers(scoreRows []scoreRow, title string) {
	for _, e := range scoreRows {
		if title == "" || !digitsOnly().MatchString(e.name) {
			continue
		}
		for _, joint := range []string{"_", "-", ""} {
			if name := title + joint + e.name; s[name] == "" {
				s[name] = s[e.name]
			}
		}
	}
}
