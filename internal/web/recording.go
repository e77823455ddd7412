package web

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/digest"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/view/replay"
)

const recordingPath = "/api/v1/recording"

var errUnknownRecording = errors.New("the farm holds only the latest few recordings, and none after a restart; open the file again")

// A recordedMatch is a film that belongs to no problem. Its hash alone names it.
type recordedMatch struct {
	film  *replay.Playback
	reply filmReply
}

// recordingEndpoint opens the recording that is the request's body.
func recordingEndpoint(c *replayCache, programGames problemfile.Catalogue) http.HandlerFunc {
	return fileEndpoint(func(r *http.Request, body []byte) (filmReply, error) {
		file := fileIn(r, body)
		game := r.URL.Query().Get("game")
		return render(r.Context(), c.renderSlots, func(ctx context.Context) (_ filmReply, err error) {
			defer problemfile.Contain(&err)
			recording, err := programGames.Recording(ctx, file, game)
			if err != nil {
				return filmReply{}, err
			}
			opened, err := replay.Of(ctx, recording.Info, recording, nil)
			if err != nil {
				return filmReply{}, err
			}
			reply := filmReply{Hash: digest.Of(body), File: file.Name, Outcome: recording.Outcome(), Outline: opened.Outline()}
			c.matches.Add(reply.Hash, recordedMatch{opened, reply})
			return reply, nil
		})
	})
}

func (c *replayCache) match(hash string) (recordedMatch, error) {
	if held, ok := c.matches.Get(hash); ok {
		return held, nil
	}
	return recordedMatch{}, errUnknownRecording
}

// ShowRecording gives the farm a recorded match, and returns the fragment of the page that plays it.
func (c *Client) ShowRecording(ctx context.Context, file games.File, game string) (fragment string, err error) {
	reply, err := call[filmReply](ctx, c, http.MethodPost, recordingPath, url.Values{"file": {file.Name}, "game": {game}}, file.Data)
	return "#/match?hash=" + reply.Hash, err
}
