package export

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// A fakeFarm has the same best for every problem. An answer is its own score,
// and lower is better.
type fakeFarm struct {
	id, revision string
	// best is empty if there is none.
	best string
	// fileName is the problem's name and ".tour" if it is empty.
	fileName   string
	beforeRead func(name string)
	judgeErr   error
	importErr  error
	// revoked is an answer that the farm refuses.
	revoked string
	// build found the best, and revokedBuild is revoked.
	build, revokedBuild string
	// problems are those that Status lists.
	problems []api.ProblemStatus
	judged   int
}

func (f *fakeFarm) Status(context.Context) (api.Status, error) {
	return api.Status{Problems: f.problems}, nil
}

func (f *fakeFarm) Games(context.Context) ([]api.GameStatus, error) {
	builds := []api.BuildStatus{{Build: f.revokedBuild, Revoked: true}}
	return []api.GameStatus{
		{Name: "tour", Minimises: true, AnswerEnding: ".tour", Builds: builds},
		{Name: "twin", Minimises: true, AnswerEnding: ".tour"},
	}, nil
}

func (f *fakeFarm) Import(ctx context.Context, name string, submission []byte) (api.Judgement, error) {
	judgement, err := f.Judge(ctx, name, submission)
	if err = cmp.Or(err, f.importErr); err != nil {
		return api.Judgement{}, err
	}
	if judgement.Better {
		f.best = judgement.Score.String()
	}
	return judgement, nil
}

func (f *fakeFarm) ID() string { return f.id }

func (f *fakeFarm) Submission(_ context.Context, fullName string) (api.Submission, error) {
	game, name, _ := strings.Cut(fullName, "/")
	if f.beforeRead != nil {
		f.beforeRead(name)
	}
	if f.best == "" {
		return api.Submission{}, api.ErrUnsolved
	}
	problem := api.ProblemStatus{Name: name, Game: game, Revision: f.revision, Score: new(json.Number(f.best))}
	submission := api.Submission{FileName: cmp.Or(f.fileName, name+".tour"), Data: []byte(f.best), Problem: problem}
	if f.build != "" {
		submission.Builds = []string{f.build}
	}
	return submission, nil
}

func (f *fakeFarm) Judge(_ context.Context, _ string, submission []byte) (api.Judgement, error) {
	f.judged++
	score, err := strconv.Atoi(strings.TrimSpace(string(submission)))
	if err != nil || string(submission) == f.revoked {
		return api.Judgement{}, games.Invalid("not a number")
	}
	best, _ := strconv.Atoi(f.best)
	return api.Judgement{Score: new(json.Number(strconv.Itoa(score))), Better: f.best == "" || score < best}, f.judgeErr
}

const answerFileName = "a.tour"

var problemA = api.ProblemStatus{Name: "a", Game: "tour"}

type fixture struct {
	*Folder
	t   *testing.T
	log strings.Builder
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	folder, err := Open(filepath.Join(t.TempDir(), "out"), problemfile.Catalogue{toygame.Tour{}}, "--out")
	check(t, err)
	return &fixture{Folder: folder, t: t}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f *fixture) pullAll(ctx context.Context, farm Farm, problems ...api.ProblemStatus) ([]Result, error) {
	f.log.Reset()
	return f.Pull(ctx, farm, problems, slog.New(slog.NewTextHandler(&f.log, nil)))
}

// pull checks the action on problemA, and what its file holds afterwards.
func (f *fixture) pull(farm *fakeFarm, action Action, content string) Result {
	f.t.Helper()
	problem := problemA
	problem.Revision = farm.revision
	results, err := f.pullAll(f.t.Context(), farm, problem)
	check(f.t, err)
	if got := f.read(answerFileName); results[0].Action != action || got != content {
		f.t.Fatalf("got %s (error: %v) and %q, want %s and %q", results[0].Action, results[0].Err, got, action, content)
	}
	return results[0]
}

// read gives a missing file as empty.
func (f *fixture) read(name string) string {
	content, _ := os.ReadFile(f.pathOf(name))
	return string(content)
}

func (f *fixture) write(name, content string) {
	f.t.Helper()
	check(f.t, os.WriteFile(f.pathOf(name), []byte(content), filePermissions))
}

// copies joins the contents of the replaced files that were kept.
func (f *fixture) copies() string {
	var contents []string
	entries, _ := os.ReadDir(f.pathOf(copiesFolder))
	for _, entry := range entries {
		contents = append(contents, f.read(filepath.Join(copiesFolder, entry.Name())))
	}
	slices.Sort(contents)
	return strings.Join(contents, ",")
}

func (f *fixture) logged(phrase string) {
	f.t.Helper()
	if !strings.Contains(f.log.String(), phrase) {
		f.t.Errorf("the log lacks %q:\n%s", phrase, &f.log)
	}
}
