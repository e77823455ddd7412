package web

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"

	"github.com/evofarm/evofarm/internal/coordinator"
	"github.com/evofarm/evofarm/internal/pattern"
)

// zipEndpoint sends every best, with one in memory at a time.
func zipEndpoint(farm Service) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		status, err := farm.Status(r.Context())
		if err != nil {
			fail(w, err)
			return
		}
		boundReply(w)
		w.Header().Set("Content-Type", "application/zip")
		w.Header().Set("Content-Disposition", "attachment; filename=bests.zip")
		archive := zip.NewWriter(w)
		begun, err := writeBests(r.Context(), archive, farm, status.Problems)
		switch {
		case !begun:
			w.Header().Del("Content-Disposition")
			fail(w, cmp.Or(err, fmt.Errorf("the farm has %w", coordinator.ErrUnsolved)))
		case err != nil || archive.Close() != nil:
			// A download that fails is better than a zip that seems whole, and is handed in.
			panic(http.ErrAbortHandler)
		}
	}
}

// writeBests gives each game a folder if there are several.
func writeBests(ctx context.Context, archive *zip.Writer, farm Service, problems []coordinator.ProblemStatus) (begun bool, err error) {
	severalGames := slices.ContainsFunc(problems, func(p coordinator.ProblemStatus) bool { return p.Game != problems[0].Game })
	// Names that need no change go first, so that a changed one never takes theirs.
	var plain, changed []coordinator.ProblemStatus
	for _, problem := range problems {
		if portable(problem.Name) == problem.Name {
			plain = append(plain, problem)
		} else {
			changed = append(changed, problem)
		}
	}
	taken := takenNames{}
	for _, problem := range append(plain, changed...) {
		best, err := farm.Submission(ctx, problem.FullName())
		if errors.Is(err, coordinator.ErrUnsolved) {
			continue
		}
		if err != nil {
			return begun, err
		}
		name := portable(problem.Name)
		if severalGames {
			name = path.Join(portable(problem.Game), name)
		}
		begun = true
		header := &zip.FileHeader{Name: taken.claim(name, strings.TrimPrefix(best.FileName, problem.Name)), Method: zip.Deflate, Modified: best.Problem.Improved}
		file, err := archive.CreateHeader(header)
		if err == nil {
			_, err = file.Write(best.Data)
		}
		if err != nil {
			return begun, err
		}
	}
	return begun, nil
}

// portable makes the start of a file's name one that any system unpacks as a plain, visible file.
func portable(name string) string {
	if strings.HasPrefix(name, ".") || pattern.WindowsDevice().MatchString(name) {
		name = "_" + name
	}
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) || strings.ContainsRune(`<>:"/\|?*`, r) {
			return '_'
		}
		return r
	}, name)
}

// takenNames ignore letter case, as macOS and Windows do.
type takenNames map[string]bool

func (t takenNames) claim(stem, ending string) string {
	name, fold := stem+ending, cases.Fold()
	for n := 2; t[fold.String(name)]; n++ {
		name = fmt.Sprintf("%s~%d%s", stem, n, ending)
	}
	t[fold.String(name)] = true
	return name
}
