package web

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/files/portable"
)

// bestsEndpoint sends every best, with one in memory at a time.
func bestsEndpoint(farm Service) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		status, err := farm.Status(r.Context())
		if err != nil {
			fail(w, err)
			return
		}
		setWriteDeadline(w)
		w.Header().Set("Content-Type", "application/zip")
		w.Header().Set("Content-Disposition", "attachment; filename=bests.zip")
		archive := zip.NewWriter(w)
		begun, err := writeBests(r.Context(), archive, farm, status.Problems)
		switch {
		case !begun:
			w.Header().Del("Content-Disposition")
			fail(w, cmp.Or(err, fmt.Errorf("the farm has %w", api.ErrUnsolved)))
		case err != nil || archive.Close() != nil:
			// Break the connection, so that a partial zip is not handed in.
			panic(http.ErrAbortHandler)
		}
	}
}

// writeBests gives each game a folder if there are several.
func writeBests(ctx context.Context, archive *zip.Writer, farm Service, problems []api.ProblemStatus) (begun bool, err error) {
	severalGames := slices.ContainsFunc(problems, func(p api.ProblemStatus) bool { return p.Game != problems[0].Game })
	// Names that need no change go first, so that a changed one never takes theirs.
	var plain, changed []api.ProblemStatus
	for _, problem := range problems {
		if portable.Name(problem.Name) == problem.Name {
			plain = append(plain, problem)
		} else {
			changed = append(changed, problem)
		}
	}
	paths := portable.Paths{}
	for _, problem := range append(plain, changed...) {
		best, err := farm.Submission(ctx, problem.FullName())
		if errors.Is(err, api.ErrUnsolved) {
			continue
		}
		if err != nil {
			return begun, err
		}
		folder := ""
		if severalGames {
			folder = portable.Name(problem.Game)
		}
		begun = true
		name := paths.Claim(folder, problem.Name, strings.TrimPrefix(best.FileName, problem.Name))
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: best.Problem.Improved}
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
