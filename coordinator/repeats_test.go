package coordinator

import (
	"errors"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/api"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
)

// repeating is Regions with any number of lines for a region. Its Join puts a space
// before each answer, and its Split leaves that space in.
type repeating struct{ toygame.Regions }

func (r repeating) Join(file games.File, answers map[string][]byte) ([]byte, error) {
	submission, err := r.Regions.Join(file, answers)
	return []byte(strings.ReplaceAll(string(submission), ": ", ":  ")), err
}

func (r repeating) SplitAll(file games.File, submission []byte) (map[string][][]byte, error) {
	all := map[string][][]byte{}
	for line := range strings.Lines(string(submission)) {
		answers, err := r.Split(file, []byte(line))
		if err != nil {
			return nil, err
		}
		for part, answer := range answers {
			all[part] = append(all[part], answer)
		}
	}
	return all, nil
}

var oneRegion = games.File{Name: "isle.atlas", Data: []byte("region north\n0 0\n1 0\n2 0\n3 0\n")}

const shortThenLong = "north: 1 2 3 0\nnorth: 2 1 3 0\n"

func TestASolversBestAnswerToAPartIsKept(t *testing.T) {
	r := newRig(t, repeating{})
	claim := claimOf(r.add(oneRegion, api.New), shortThenLong, 0)
	claim.Output = &wire.SolverOutput{Submission: true}
	_, err := r.Claim(t.Context(), claim)
	check(t, err)
	r.expectBest("isle", "north:  1 2 3 0\n", "0.06")
}

func TestARevokedAnswerDoesNotHideTheNextBest(t *testing.T) {
	r := newRig(t, repeating{})
	r.claim(r.add(oneRegion, api.New), "1 2  3 0", 6)
	pulled, err := r.Submission(t.Context(), "isle")
	check(t, err)
	_, err = r.Revoke(t.Context(), api.Revocation{Name: "isle"})
	check(t, err)

	if judgement, err := r.Import(t.Context(), "isle", pulled.Data); !errors.Is(err, games.ErrInvalid) || judgement.Better {
		t.Errorf("the pulled file gives %+v, %v", judgement, err)
	}
	judgement, err := r.Import(t.Context(), "isle", append([]byte("north: 2 1 3 0\n"), pulled.Data...))
	if err != nil || !judgement.Better || *judgement.Score != "0.08" {
		t.Errorf("got %+v, %v", judgement, err)
	}
}
