package dispatch

import (
	"cmp"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/internal/wire"
)

// outputs is what is known of the answers that a solver's run was given, and wrote.
type outputs struct {
	// start identifies the stored answer that it was given, and is 0 for none.
	start uint64
	// answered is set once it has given a valid answer, and sound once a final output had no fault.
	answered, sound bool
	// excused is set once an output was only its start, which has since been revoked.
	excused bool
	// fault is the latest that was found in an output, and finalFault in a final one.
	fault, finalFault outputFault
	// state is the output from which a later run can go on, and peak is the best. byPart has the best answer to each part.
	state, peak judgedOutput
	byPart      map[string]records.Entry
	// judging is what the judge needed for one of them.
	judging time.Duration
	// pending counts those that wait for the judge.
	pending int
	// last is the run's report, while that waits for them.
	last *wire.Report
}

// An outputFault is zero if an output has none.
type outputFault struct {
	kind  api.FailureKind
	cause string
	// crashesJudge means that the judge fails on this output but can score others, so the output may be invalid.
	crashesJudge bool
}

// note takes the verdicts on one output. Of several answers to a part, the rules count only the last.
func (o *outputs) note(result bests.Result, final bool) {
	var fault outputFault
	if len(result.Verdicts) == 0 && result.Refusal != nil {
		fault = outputFault{kind: api.Invalid, cause: result.Refusal.Error()}
	}
	for i, verdict := range result.Verdicts {
		o.answered = o.answered || verdict.Valid()
		o.excused = o.excused || verdict.Revoked()
		superseded := i+1 < len(result.Verdicts) && result.Verdicts[i+1].Part == verdict.Part
		switch {
		case superseded || verdict.Valid() || verdict.Revoked():
		case verdict.JudgeFailed() && verdict.MayBeBest():
			fault = cmp.Or(fault, outputFault{kind: api.JudgeFailed, cause: verdict.Fault + "; the answer is kept, and will be judged again"})
		case verdict.JudgeFailed():
			fault = cmp.Or(fault, outputFault{kind: api.JudgeFailed, cause: verdict.Fault + "; it can score other answers", crashesJudge: true})
		default:
			fault = cmp.Or(fault, outputFault{kind: api.Invalid, cause: verdict.Fault})
		}
	}
	o.fault = cmp.Or(fault, o.fault)
	if final {
		o.sound = o.sound || fault == outputFault{}
		o.finalFault = fault
	}
}

// failure tells from a run's end and its outputs what went wrong, if anything did.
// incomplete means that the run may have written a valid answer that o does not know of.
func (o *outputs) failure(ended solver.Report, incomplete bool) (api.FailureKind, string) {
	switch {
	case ended.End == solver.Crashed:
		return api.Crashed, ended.Cause
	case ended.End == solver.Killed:
		return api.TimedOut, ended.Cause
	case ended.End == solver.Silent:
		return api.Invalid, ended.Cause
	case ended.End == solver.Stopped:
	case o.finalFault.kind != "" && !o.sound:
		return o.finalFault.kind, o.finalFault.cause
	case ended.End != solver.Interrupted || o.answered:
	case o.fault.kind == api.JudgeFailed:
		return o.fault.kind, o.fault.cause
	case o.fault.kind != "":
		return api.TimedOut, ended.Cause + "; of what it wrote: " + o.fault.cause
	case !incomplete && !o.excused:
		return api.TimedOut, ended.Cause
	}
	return "", ""
}

// A judgedOutput has no score unless all of it is valid.
type judgedOutput struct {
	data  []byte
	hash  string
	score *int64
	final bool
}

// judged is for an output that was to answer so many parts.
func judged(claim wire.Claim, result bests.Result, parts int) judgedOutput {
	output := judgedOutput{data: claim.Answer, score: result.Report.Submitted, final: claim.Output.Final}
	if len(result.Verdicts) == 1 && result.Verdicts[0].Valid() && parts == 1 {
		output.score, output.hash = &result.Verdicts[0].Score, result.Verdicts[0].Hash
	}
	return output
}

// keep notes an output's scores. The run's state is its final output or, failing that, its last valid one.
func (o *outputs) keep(claim wire.Claim, result bests.Result, parts int, direction games.Direction) {
	output := judged(claim, result, parts)
	if o.byPart == nil {
		o.byPart = map[string]records.Entry{}
	}
	for _, verdict := range result.Verdicts {
		if known, has := o.byPart[verdict.Part]; verdict.Valid() && (!has || direction.Better(verdict.Score, known.Score)) {
			o.byPart[verdict.Part] = verdict.Entry
		}
	}
	if output.score != nil && (o.peak.score == nil || direction.Better(*output.score, *o.peak.score)) {
		o.peak = output
	}
	if output.final && !o.state.final || output.score != nil && output.final == o.state.final {
		o.state = output
	}
	o.judging = cmp.Or(result.Took, o.judging)
}
