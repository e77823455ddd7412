package coordinator

import (
	"errors"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// textNumbers has the ending .txt for both problems and answers.
type textNumbers struct{ numbers }

func (n textNumbers) Info() games.Info {
	info := n.numbers.Info()
	info.AnswerEnding = ".txt"
	return info
}

func (textNumbers) Recognise(file games.File) bool { return strings.HasSuffix(file.Name, ".txt") }

func TestAnAnswerWithItsProblemsNameNeverRevisesIt(t *testing.T) {
	r := newRig(t, textNumbers{})
	for _, step := range []struct {
		name, data string
		change     api.Change
		score      string
	}{
		{"1.txt", "3", api.New, ""},
		{"1.txt", "3", api.Unchanged, ""},
		{"1.txt", "41", "", "41"},
		{"1_out.txt", "42", "", "42"},
		{"1_large.txt", "4", api.New, ""},
	} {
		got, err := r.Receive(t.Context(), games.File{Name: step.name, Data: []byte(step.data)}, "")
		if err != nil || got.Change != step.change || got.Score != step.score {
			t.Errorf("%+v: got %+v, %v", step, got, err)
		}
	}
	_, err := r.Add(t.Context(), api.Upload{File: games.File{Name: "1.txt", Data: []byte("41")}, Watched: true})
	if !errors.Is(err, problemfile.ErrUnusable) || !strings.Contains(err.Error(), "it is an answer to") {
		t.Errorf("a watched answer gets %v", err)
	}
}

func TestAGameThatRecognisesAnyFileTakesNoAnswerForAProblem(t *testing.T) {
	r := newRig(t, numbers{})
	answer := games.File{Name: "any" + numbers{}.Info().AnswerEnding, Data: []byte("5")}
	if _, err := r.Add(t.Context(), api.Upload{File: answer}); !errors.Is(err, problemfile.ErrUnusable) {
		t.Errorf("adding an answer gets %v", err)
	}
}
