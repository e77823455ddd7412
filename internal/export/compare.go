package export

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// A verdict is the judge's result for a file, under the farm's revision.
type verdict struct {
	score *json.Number
	// fault says why the file as a whole is not valid, and is empty if it is valid.
	fault string
	// better means that some part beats the farm's.
	better bool
	// partlyValid means that a file with a fault may still have better parts.
	partlyValid bool
}

func (p *pull) judge(ctx context.Context, file *answerFile) (verdict, error) {
	if file.hasRevokedBuild() {
		return verdict{fault: "comes from a revoked build"}, nil
	}
	judgement, err := p.farm.Judge(ctx, file.problem.FullName(), file.data)
	switch {
	case err == nil:
		return verdict{score: judgement.Score, better: judgement.Better}, nil
	case errors.Is(err, games.ErrInvalid) && file.mayBeProblem && !judgement.Better:
		return verdict{}, problemfile.Unusable(file.path, fmt.Errorf("%w, and is not a valid answer; move it away, or choose another folder with %s", errMayBeProblemFile, p.flag))
	case errors.Is(err, games.ErrInvalid):
		return verdict{fault: "is invalid or revoked", better: judgement.Better, partlyValid: file.problem.Parts > 1}, nil
	case file.answersOtherRevision() && ctx.Err() == nil:
		// An answer to another problem may crash the judge every time.
		return verdict{fault: "could not be judged"}, nil
	}
	return verdict{}, fmt.Errorf("%s is left alone, as it could not be judged: %w", file.path, err)
}

// compare judges a file, and keeps it, merges it with the farm's answer or replaces it.
func (p *pull) compare(ctx context.Context, file *answerFile) (plan, error) {
	found, err := p.judge(ctx, file)
	if errors.Is(err, errMayBeProblemFile) && file.best == nil {
		return file.leave(Unsolved), nil
	}
	if err != nil {
		return plan{}, err
	}
	if found.better && !p.offers {
		return p.keepUnoffered(file, found)
	}
	if p.offers {
		if err := p.offer(ctx, file, found); err != nil {
			kept := p.keep(file)
			kept.OfferErr = err
			return kept, nil //nolint:nilerr // The folder has the best answer, so the pull has not failed.
		}
	}

	// The file was compared with the best of this moment, which may be newer.
	if err := p.readBest(ctx, file); err != nil {
		return plan{}, err
	}
	switch {
	case file.matchesFarm():
		p.confirm(file)
		return file.leave(Kept), nil
	case found.fault == "" && (file.best == nil || file.beats(found.score, file.problem.Score)):
		return p.keep(file), nil
	case found.better && !file.matchesManifest && found.score != nil && !file.beats(file.problem.Score, found.score):
		// The farm has the file's answer, only written in another way.
		return p.keep(file), nil
	case file.best != nil:
		return p.replace(file, found)
	case !file.matchesManifest:
		return file.leave(Unsolved), nil
	}
	_, err = p.moveAside(file.name, file.reason(found))
	return file.leave(Removed), err
}

// keep leaves a file as it is, and marks its name as taken by its problem.
func (p *pull) keep(file *answerFile) plan {
	if file.listed.Problem == "" {
		p.records[file.name] = record{Farm: p.farm.ID(), Problem: file.problem.FullName(), Revision: file.problem.Revision}
	}
	return file.leave(Kept)
}

// keepUnoffered saves the farm's answer aside if some of its parts may be the better ones.
func (p *pull) keepUnoffered(file *answerFile, found verdict) (plan, error) {
	warning := fmt.Sprintf("kept %s: %s; this run takes nothing from that folder", file.path, file.advantage(found))
	if file.best != nil && file.problem.Parts > 1 {
		copyPath, err := p.keepCopy(file.baseName(), file.best.Data)
		if err != nil {
			return plan{}, err
		}
		warning += "; its own answer is in " + copyPath
	}
	p.log.Warn(warning)
	return p.keep(file), nil
}

// replace plans to write the farm's answer. It keeps a copy of the file, unless
// that is only a farm's worse answer to the same revision.
func (p *pull) replace(file *answerFile, found verdict) (plan, error) {
	action := Replaced
	if file.matchesManifest && file.listed.Farm == p.farm.ID() {
		action = Updated
	}
	next := file.overwrite(action)
	needsCopy := !file.answersThisRevision() || file.listed.EarlierBest || found.fault != "" ||
		file.beats(file.listed.score(), file.problem.Score)
	if needsCopy || action == Replaced {
		next.warning = fmt.Sprintf("replaced %s with the farm's answer, which scores %s: the file %s", file.path, scoreText(file.problem.Score), file.reason(found))
	}
	if needsCopy {
		copyPath, err := p.keepCopy(file.baseName(), file.data)
		if err != nil {
			return plan{}, err
		}
		next.warning += "; a copy is in " + copyPath
	}
	return next, nil
}

// reason says why a file is replaced or removed.
func (file *answerFile) reason(found verdict) string {
	switch {
	case file.answersOtherRevision() || file.matchesManifest && file.listed.EarlierBest && found.fault == "":
		return "was written before the problem or its rules changed, or for another problem of that name"
	case found.fault != "":
		return found.fault
	}
	return "scores " + scoreText(found.score)
}

// advantage says how a file is better than the farm's answer.
func (file *answerFile) advantage(found verdict) string {
	switch {
	case file.best == nil:
		return "it is an answer, and the farm had none"
	case file.beats(found.score, file.problem.Score):
		return fmt.Sprintf("it scores %s, which beats the farm's %s", scoreText(found.score), scoreText(file.problem.Score))
	}
	return "it holds answers that beat the farm's"
}

func scoreText(score *json.Number) string {
	if score == nil {
		return "nothing yet"
	}
	return score.String()
}
