package web

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/view/replay"
)

const (
	filmPath   = "/api/v1/film"
	framesPath = "/api/v1/frames"
)

// A filmReply names its answer by hash, so that the replay goes on after a new best.
type filmReply struct {
	Name     string `json:"name"`
	Part     string `json:"part"`
	Revision string `json:"revision"`
	Hash     string `json:"hash"`
	// Score is the judge's, and empty for an invalid answer.
	Score string `json:"score,omitempty"`
	// A recorded match has only File, Outcome and Hash.
	File    string `json:"file,omitempty"`
	Outcome string `json:"outcome,omitempty"`
	replay.Outline
}

func serveFilms(mux *http.ServeMux, farm Farm, programGames problemfile.Catalogue) {
	replays := newReplayCache(farm)
	mux.Handle("POST "+recordingPath, recordingEndpoint(replays, programGames))
	mux.Handle("GET "+filmPath, endpoint(func(r *http.Request, _ []byte) (filmReply, error) {
		if hash := r.URL.Query().Get("hash"); nameIn(r) == "" && hash != "" {
			held, err := replays.match(hash)
			return held.reply, err
		}
		answer, err := answerIn(r, farm)
		if err != nil {
			return filmReply{}, err
		}
		opened, err := replays.open(r.Context(), answer)
		if err != nil {
			return filmReply{}, err
		}
		id := idOf(answer)
		reply := filmReply{Name: id.name, Part: id.part, Revision: id.revision, Hash: id.hash, Outline: opened.Outline()}
		reply.Fault = cmp.Or(answer.Fault, reply.Fault)
		if answer.Fault == "" {
			reply.Score = answer.Game.FormatScore(answer.Score)
		}
		return reply, nil
	}))
	mux.HandleFunc("GET "+framesPath, func(w http.ResponseWriter, r *http.Request) {
		if chunk, err := chunkIn(r, replays); err != nil {
			fail(w, err)
		} else {
			sendChunk(w, r, chunk)
		}
	})
}

func chunkIn(r *http.Request, replays *replayCache) (replay.Chunk, error) {
	query := r.URL.Query()
	id := filmID{query.Get("name"), query.Get("part"), query.Get("revision"), query.Get("hash")}
	from, badFrom := strconv.Atoi(cmp.Or(query.Get("from"), "0"))
	every, badEvery := strconv.Atoi(cmp.Or(query.Get("every"), "1"))
	if badFrom != nil || badEvery != nil || id.revision == "" && id.name != "" || id.hash == "" {
		return replay.Chunk{}, fmt.Errorf("%w: give the revision and hash from %s, and whole numbers for from and every", replay.ErrRange, filmPath)
	}
	return replays.chunk(r.Context(), id, from, every)
}

// sendChunk compresses, as frames are much alike and a viewer may be far away.
func sendChunk(w http.ResponseWriter, r *http.Request, chunk replay.Chunk) {
	if !strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		respond(w, http.StatusOK, chunk)
		return
	}
	setWriteDeadline(w)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Encoding", "gzip")
	packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // The level is valid.
	_ = json.NewEncoder(packed).Encode(chunk)           // The client has gone.
	_ = packed.Close()
}
