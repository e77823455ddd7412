package coordinator

import (
	"errors"
	"testing"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"

	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestEveryKeptAnswerCanBeRead(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	ref := r.add(street(0, 1, 2, 3), api.New)
	if _, err := r.Answer(t.Context(), "street", "", ""); !errors.Is(err, api.ErrUnsolved) {
		t.Errorf("before any answer: %v", err)
	}
	r.claim(ref, swapped, 8)
	r.claim(ref, inOrder, 6)
	r.claim(ref, "1 1", 2)
	for hash, want := range map[string]struct {
		data    string
		score   int64
		invalid bool
	}{
		"":                            {inOrder, 6, false},
		records.Hash([]byte(swapped)): {swapped, 8, false},
		records.Hash([]byte("1 1")):   {"1 1", 0, true},
	} {
		got, err := r.Answer(t.Context(), "tour/street", "", hash)
		check(t, err)
		if string(got.Data) != want.data || got.Score != want.score || (got.Fault != "") != want.invalid ||
			got.Hash != records.Hash(got.Data) || got.Revision != ref.Revision {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	if _, err := r.Answer(t.Context(), "street", "", "../"+records.Hash([]byte(inOrder))); !errors.Is(err, api.ErrUnknownAnswer) {
		t.Errorf("a stray hash: %v", err)
	}
}

func TestAnAnswerBelongsToItsPart(t *testing.T) {
	r := newRig(t, toygame.Regions{})
	south := r.add(isle, api.New)
	south.Part = "south"
	r.claim(south, inOrder, 6)

	first, err := r.Answer(t.Context(), "isle", "", "")
	check(t, err)
	submission, err := first.Submission()
	check(t, err)
	if first.Part.Name != "south" || string(submission) != "south: "+inOrder+"\n" {
		t.Errorf("the first solved part is %q, with %q", first.Part.Name, submission)
	}
	for part, want := range map[string]error{"north": api.ErrUnknownAnswer, "east": api.ErrUnknownProblem, "south": nil} {
		if _, err := r.Answer(t.Context(), "isle", part, first.Hash); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", part, err, want)
		}
	}
}
