package gamecheck

import "strings"

// A moduleFault is a breach of the contract by a WebAssembly module, whose
// author knows the exports of the ABI and not the Go methods that call them.
type moduleFault struct{ error }

func (f moduleFault) Error() string { return inTermsOfExports.Replace(f.error.Error()) }

func (f moduleFault) Unwrap() error { return f.error }

var inTermsOfExports = strings.NewReplacer(
	"the result of Done", "whether the game is over",
	"the result of Score", "the score",
	"the result of Merit", "the merit",
	"the result of Hash", "the hash (of evo_hash, or else of the state's bytes)",
	"the result of Choices", "the list from evo_choices",
	"the result of Guide", "the guide from evo_hint",
	"the result of Niche", "the niche from evo_hint",
	"the result of Sketch", "the sketch from evo_hint",
	"the result of MoveName", "the list from evo_name_moves",
	"a call of MoveName", "evo_name_moves",
	"the result of Cross", "the child from evo_cross",
	"a call of Cross", "evo_cross",
	"a call of NewCandidate", "evo_begin",
	"the result of Answer", "the answer from evo_answer",
	"its Answer", "its answer from evo_write",
	"the scene's Answer", "the scene's answer from evo_write",
	"the Inputs of", "the moves that evo_read finds in",
	"a call of Trace", "evo_read",
	"the Trace of", "what evo_read makes of",
	"a call of Draw", "evo_draw",
	"after Undo", "after evo_undo",
	"of Info.Events", "that evo_describe declares",
)
