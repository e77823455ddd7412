package export

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"math/big"
	"path"
	"slices"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/digest"
)

// An answerFile is one problem's file in the folder, beside the farm's answer.
type answerFile struct {
	problem api.ProblemStatus
	game    api.GameStatus
	// best is nil if the farm has no answer.
	best *api.Submission
	// name is the file's key in the manifest.
	name, path string
	listed     record

	exists bool
	data   []byte
	// matchesManifest means that listed describes data.
	matchesManifest bool
	// mayBeProblem means that a problem file has this name, and that no pull has found an answer here.
	mayBeProblem bool
}

// locate reads the farm's answer, and chooses its file.
func (p *pull) locate(ctx context.Context, problem api.ProblemStatus) (*answerFile, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	file := &answerFile{problem: problem, game: p.farmGames[problem.Game]}
	if err := p.readBest(ctx, file); err != nil {
		return nil, err
	}
	baseName := problem.Name + file.game.AnswerEnding
	if file.best != nil {
		baseName = file.best.FileName
	}
	if err := p.checkName(baseName, problem); err != nil {
		return nil, err
	}
	file.name = p.names.choose(problem, baseName)
	file.path = p.pathOf(file.name)
	file.listed = p.records[file.name]
	return file, nil
}

func (p *pull) readBest(ctx context.Context, file *answerFile) error {
	submission, err := p.farm.Submission(ctx, file.problem.FullName())
	switch {
	case errors.Is(err, api.ErrUnsolved):
		file.best = nil
	case err != nil:
		return err
	default:
		file.best = &submission
		file.problem = submission.Problem
	}
	return nil
}

func (file *answerFile) read() error {
	data, err := readRegular(file.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	file.exists = true
	file.data = data
	file.matchesManifest = file.listed.SHA256 == digest.Of(data)
	return nil
}

func (file *answerFile) baseName() string { return path.Base(file.name) }

// checkUnchanged catches a person's edit since the file was read.
func (file *answerFile) checkUnchanged() error {
	now := answerFile{path: file.path}
	if err := now.read(); err != nil {
		return err
	}
	if now.exists && (!file.exists || !slices.Equal(now.data, file.data)) {
		return errors.New(file.path + " was changed by another program just now, and is left alone; try again")
	}
	return nil
}

func (file *answerFile) answersThisRevision() bool {
	return file.matchesManifest && file.listed.Problem == file.problem.FullName() && file.listed.Revision == file.problem.Revision
}

func (file *answerFile) answersOtherRevision() bool {
	return file.matchesManifest && !file.answersThisRevision()
}

// isSuperseded reports whether the manifest shows that the farm's answer is at
// least as good in every part, so that the file needs no judge.
func (file *answerFile) isSuperseded() bool {
	if file.best == nil || !file.answersThisRevision() {
		return false
	}
	if file.problem.Parts <= 1 {
		return file.listed.Score != "" && !file.beats(file.listed.score(), file.problem.Score)
	}
	for part, score := range file.listed.Parts {
		if farms, solved := file.best.PartScores[part]; !solved || file.beats(&score, &farms) {
			return false
		}
	}
	return len(file.listed.Parts) > 0
}

// beats compares two scores, of which nil is the worst. A score that is not a
// number cannot be compared, so a, which is the file's score, is taken to be better.
func (file *answerFile) beats(a, b *json.Number) bool {
	if a == nil || b == nil {
		return a != nil
	}
	first, firstOK := new(big.Rat).SetString(a.String())
	second, secondOK := new(big.Rat).SetString(b.String())
	switch {
	case !firstOK || !secondOK:
		return true
	case file.game.Minimises:
		return first.Cmp(second) < 0
	}
	return first.Cmp(second) > 0
}

// hasRevokedBuild reads the manifest, since the farm may have dropped the
// file's answer before the build was revoked.
func (file *answerFile) hasRevokedBuild() bool {
	return file.matchesManifest && slices.ContainsFunc(file.game.Builds, func(build api.BuildStatus) bool {
		return build.Revoked && slices.Contains(file.listed.Builds, build.Build)
	})
}
