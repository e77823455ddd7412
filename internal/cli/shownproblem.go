package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/input"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/view/screen"
	"github.com/spf13/cobra"
)

// A shownProblem is a problem file for replay, play or render, and the chosen part.
type shownProblem struct {
	in     input.Source
	loaded *problemfile.Loaded
	// format is nil unless the game's files have parts.
	format games.Multipart
	part   problemfile.Part
}

func partFlag(command *cobra.Command, part *string) {
	command.Flags().StringVar(part, "part", "", "`NAME` of the part, in a file that has several (default: the first that is answered)")
}

// view loads a problem. Its part is the named one, or else the first.
func (r *fileReader) view(ctx context.Context, config *configs.Config, problem input.Source, part string) (shownProblem, error) {
	loaded, err := r.readProblem(ctx, config, problem)
	if err != nil {
		return shownProblem{}, err
	}
	game, err := r.games.All.Game(loaded.Info.Name)
	if err != nil {
		return shownProblem{}, err
	}
	v := shownProblem{in: problem, loaded: loaded}
	v.format, _ = game.(games.Multipart)
	var names []string
	for _, p := range loaded.Parts {
		names = append(names, p.Name)
	}
	switch i := slices.Index(names, part); {
	case i >= 0 || part == "":
		v.part = loaded.Parts[max(0, i)]
	case v.format == nil:
		return v, problem.Wrap(usagef("it has no parts; leave out --part"))
	default:
		return v, problem.Wrap(usagef("it has no part %q; its parts are %s", part, strings.Join(names, ", ")))
	}
	return v, nil
}

// answerIn picks the part's answer out of a submission. Unless the part was
// chosen, the first that has one becomes v's part.
func (v *shownProblem) answerIn(submission []byte, chosen bool) (answer []byte, err error) {
	if v.format == nil {
		return submission, nil
	}
	defer problemfile.Contain(&err)
	answers, err := v.format.Split(v.loaded.File, submission)
	if err != nil {
		return nil, err
	}
	for _, part := range v.loaded.Parts {
		if answer, present := answers[part.Name]; present && (!chosen || part.Name == v.part.Name) {
			v.part = part
			return answer, nil
		}
	}
	return nil, errors.New("it holds no answer to " + v.title())
}

func (v shownProblem) name() string { return problemfile.ProblemName(v.loaded.File.Name) }

func (v shownProblem) fullName() string { return v.loaded.Info.Name + "/" + v.name() }

func (v shownProblem) title() string {
	if v.part.Name == "" {
		return v.name()
	}
	return v.name() + ", part " + v.part.Name
}

func (v shownProblem) subject() (screen.Subject, error) {
	visible, ok := v.part.Problem.(games.Visible)
	if !ok {
		name := v.loaded.Info.Name
		cure := "use score to judge its answers"
		if _, isBot := v.part.Problem.(games.Tunable); isBot {
			cure += `; to watch a bot, replay a file from "match --record"`
		}
		return screen.Subject{}, v.in.Wrap(usagef("the game %s cannot be drawn; %s", name, cure))
	}
	return screen.Subject{Title: v.title(), Info: v.loaded.Info, Problem: visible}, nil
}

// verdictText is the outcome, if the game names one, and the score.
func (v shownProblem) verdictText(verdict games.Verdict) string {
	text := "score " + v.loaded.Info.FormatScore(verdict.Score)
	if verdict.Outcome != "" {
		text = verdict.Outcome + ", " + text
	}
	return text
}
