package web

import (
	"fmt"
	"mime"
	"net/http"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/files/portable"
)

const answerPath = "/api/v1/answer"

func answerIn(r *http.Request, farm Farm) (api.KeptAnswer, error) {
	query := r.URL.Query()
	return farm.Answer(r.Context(), query.Get("name"), query.Get("part"), query.Get("hash"))
}

// answerEndpoint sends one kept answer as a file that score and import can read.
func answerEndpoint(farm Farm) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answer, err := answerIn(r, farm)
		var data []byte
		if err == nil {
			data, err = answer.Submission()
		}
		if err != nil {
			fail(w, err)
			return
		}
		name := answerFileName(answer, r.URL.Query().Get("hash") != "")
		setWriteDeadline(w)
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Length", strconv.Itoa(len(data)))
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
		_, _ = w.Write(data) // The client has gone.
	}
}

// answerFileName gives the plain name only to a whole file's best, so that
// no part or older answer is handed in by mistake. It is a valid name on any system.
func answerFileName(answer api.KeptAnswer, byHash bool) string {
	name := answer.Name
	if answer.Part.Name != "" {
		name += fmt.Sprintf("-%.20s", answer.Part.Name)
	}
	if byHash {
		name += fmt.Sprintf("-%.8s", answer.Hash)
	}
	// A browser would take a % for an escape.
	return portable.Name(strings.ReplaceAll(strings.TrimLeft(name, ". "), "%", "_") + answer.Game.AnswerEnding)
}
