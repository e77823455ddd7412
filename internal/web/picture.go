package web

import (
	"net/http"
	"strconv"
)

const picturePath = "/api/v1/picture"

// picturePolicy is for a picture that is opened by itself, and not in an img element. A game
// wrote it, so it gets no scripts, no origin and no requests, only its own styles and embedded data.
const picturePolicy = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// pictureEndpoint sends the game's picture of one kept answer.
func pictureEndpoint(farm Farm) http.HandlerFunc {
	pictures := newPictureCache()
	return func(w http.ResponseWriter, r *http.Request) {
		answer, err := answerIn(r, farm)
		var picture []byte
		if err == nil {
			picture, err = pictures.get(r.Context(), answer)
		}
		if err != nil {
			fail(w, err)
			return
		}
		setWriteDeadline(w)
		w.Header().Set("Content-Type", contentTypes[".svg"])
		w.Header().Set("Content-Length", strconv.Itoa(len(picture)))
		w.Header().Set("Content-Security-Policy", picturePolicy)
		_, _ = w.Write(picture) // The client has gone.
	}
}
