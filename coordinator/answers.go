package coordinator

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/population"
)

// Submission returns the named problem's best answer, or api.ErrUnsolved.
func (c *Coordinator) Submission(ctx context.Context, name string) (api.Submission, error) {
	f, err := c.bests.LookUp(name)
	if err != nil {
		return api.Submission{}, err
	}
	f, answers, err := c.bests.ReadBests(ctx, f.Key)
	if err != nil {
		return api.Submission{}, err
	}
	if len(answers) == 0 {
		return api.Submission{}, fmt.Errorf("%s: %w", f.Key.Name, api.ErrUnsolved)
	}
	submission := api.Submission{FileName: f.Key.Name + f.Loaded.Info.AnswerEnding, Problem: c.reports.Problem(f)}
	if len(f.Parts) > 1 {
		submission.PartScores = map[string]json.Number{}
	}
	for _, p := range f.Parts {
		best := p.Best()
		if best == nil {
			continue
		}
		if submission.PartScores != nil {
			submission.PartScores[p.Name] = *api.Number(p.Info, &best.Score)
		}
		if build := best.Origin.Build; build != "" && !slices.Contains(submission.Builds, build) {
			submission.Builds = append(submission.Builds, build)
		}
	}
	submission.Data, err = f.Loaded.Join(answers)
	return submission, err
}

// Answer returns any answer that the named problem's current revision keeps,
// valid or not. An empty hash means the best. In a file of several parts, an
// empty part means the first that is solved.
func (c *Coordinator) Answer(ctx context.Context, name, part, hash string) (answer api.KeptAnswer, err error) {
	f, err := c.bests.LookUp(name)
	if err != nil {
		return answer, err
	}
	err = c.bests.Read(f.Key, func(f *bests.File) error {
		p, e, err := findAnswer(f, part, hash)
		if err != nil {
			return err
		}
		answer = api.KeptAnswer{
			Game: p.Info, Name: f.Key.Name, Revision: f.Revision(), Part: p.Part,
			Hash: e.Hash, Fault: e.Fault, Score: e.Score, File: f.Loaded,
		}
		answer.Data, err = c.store.Answer(ctx, p.Ref, e.Hash)
		return err
	})
	return answer, err
}

func findAnswer(f *bests.File, part, hash string) (*bests.Part, records.Entry, error) {
	if part == "" && f.Part(part) == nil {
		solved := slices.IndexFunc(f.Parts, func(p *bests.Part) bool { return p.Best() != nil })
		part = f.Parts[max(0, solved)].Name
	}
	p, err := f.FindPart(part)
	switch {
	case err != nil:
		return nil, records.Entry{}, err
	case hash == "" && p.Best() == nil:
		return nil, records.Entry{}, fmt.Errorf("%s: %w", p.Ref, api.ErrUnsolved)
	case hash == "":
		return p, *p.Best(), nil
	}
	e, found := p.Ledger.Find(hash)
	if !found {
		return nil, e, fmt.Errorf("%s: %w; better answers may have replaced it, so ask for the best", p.Ref, api.ErrUnknownAnswer)
	}
	return p, e, nil
}

// Judge scores a submission for the named problem by the game's rules, and keeps
// nothing of it. Better is set even if other parts are invalid.
func (c *Coordinator) Judge(ctx context.Context, name string, submission []byte) (api.Judgement, error) {
	info, result, err := c.offerSubmission(ctx, name, submission, true)
	if err = cmp.Or(err, result.Refusal); err != nil {
		return api.Judgement{Better: result.Better}, err
	}
	return judgement(api.Number(info, result.Report.Submitted), result), nil
}

// Import judges a submission for the named problem. The best valid answer to each
// part joins the population, even if others are invalid, and replaces a lesser best.
func (c *Coordinator) Import(ctx context.Context, name string, submission []byte) (api.Judgement, error) {
	info, result, err := c.offerSubmission(ctx, name, submission, false)
	if err == nil && result.Refusal != nil && len(result.Report.Verdicts) > 0 {
		err = fmt.Errorf("%w\nits other parts were imported", result.Refusal)
	}
	if err = cmp.Or(err, result.Refusal); err != nil {
		return api.Judgement{Better: result.Better}, err
	}
	return judgement(api.Number(info, result.Report.Score), result), nil
}

func (c *Coordinator) offerSubmission(ctx context.Context, name string, submission []byte, dryRun bool) (games.Info, bests.Result, error) {
	f, err := c.bests.LookUp(name)
	if err != nil {
		return games.Info{}, bests.Result{}, err
	}
	result, err := c.bests.Offer(ctx, bests.Offer{
		Sender: bests.FromUser, Problem: f.Key.Ref("", ""), Data: submission, Submission: true,
		Origin: population.Origin{Strategy: api.ImportStrategy}, DryRun: dryRun,
	})
	return f.Loaded.Info, result, err
}

func judgement(score *json.Number, result bests.Result) api.Judgement {
	return api.Judgement{Score: score, Outcome: result.Report.Outcome, Better: result.Better, Warnings: result.Report.Warnings}
}

// Suggest makes a position the parent of its problem's next few jobs, whatever
// its score. If the answer is valid, it is also kept as by Import.
func (c *Coordinator) Suggest(ctx context.Context, suggestion api.Suggestion) (suggested api.Suggested, err error) {
	f, err := c.bests.LookUp(suggestion.Name)
	if err != nil {
		return suggested, err
	}
	errRevised := fmt.Errorf("%w of %s: its file, scoring options or rules differ; use add to give the farm your file", api.ErrOtherRevision, f.Key.Name)
	if suggestion.Revision != "" && suggestion.Revision != f.Revision() {
		return suggested, errRevised
	}
	p, err := f.FindPart(suggestion.Part)
	if err != nil {
		return suggested, err
	}
	result, err := c.bests.Offer(ctx, bests.Offer{
		Sender: bests.FromUser, Problem: p.Ref, Data: suggestion.Answer, Origin: population.Origin{Strategy: api.PlayStrategy},
	})
	switch {
	case err != nil:
		return suggested, err
	case result.Late || len(result.Verdicts) == 0:
		return suggested, errRevised
	}
	verdict := result.Verdicts[0]
	if verdict.JudgeFailed() || verdict.Revoked() {
		return suggested, verdict.Err
	}
	if verdict.Valid() {
		suggested = api.Suggested{Score: api.Number(p.Info, &verdict.Score), Outcome: verdict.Outcome, Better: result.Better}
	}
	suggested.Jobs, err = c.dispatcher.Suggest(p, suggestion.Answer, verdict)
	suggested.Rest = c.dispatcher.Activity(f.Key).Rest
	return suggested, err
}
