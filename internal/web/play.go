package web

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/files/portable"
	"github.com/evofarm/evofarm/internal/view/replay"
)

const playPath = "/api/v1/play"

// BrowserGame is a game that is played in a browser.
type BrowserGame struct {
	*replay.Live
	// Title names the problem, and FileName a saved answer.
	Title, FileName string
}

type playReply struct {
	Title string `json:"title"`
	replay.LiveFrame
}

type savedGame struct {
	FileName string `json:"file_name"`
	Data     []byte `json:"data"`
}

// PlayHandler serves one game's page and nothing else, behind the guards of a farm.
func PlayHandler(game BrowserGame, site Site) http.Handler {
	if site.Token != "" {
		// Two games at once have different tokens, and so need different cookies.
		site.tokenCookie, site.linkCookie = cookiesFor("play"+portOf(site.API.URL), site.Token)
	}
	mux := http.NewServeMux()
	serveAssets(mux, "/static/play.html")
	serveSessions(mux, site, untilBrowserCloses)
	// Every action replies with the game's new state.
	after := func(act func(r *http.Request, body []byte) error) func(*http.Request, []byte) (playReply, error) {
		return func(r *http.Request, body []byte) (playReply, error) {
			if err := act(r, body); err != nil {
				return playReply{}, err
			}
			still, err := game.LiveFrame()
			return playReply{game.Title, still}, err
		}
	}
	mux.Handle("GET "+playPath, endpoint(after(func(*http.Request, []byte) error { return nil })))
	mux.Handle("POST "+playPath+"/click", endpoint(after(func(r *http.Request, _ []byte) error {
		serial, badSerial := numberIn(r, "serial")
		x, badX := numberIn(r, "x")
		y, badY := numberIn(r, "y")
		if err := cmp.Or(badSerial, badX, badY); err != nil {
			return err
		}
		return game.Click(int(serial), games.Point{X: x, Y: y})
	})))
	mux.Handle("POST "+playPath+"/step", endpoint(after(func(r *http.Request, _ []byte) error {
		by, err := numberIn(r, "by")
		if err == nil {
			game.Step(int(by))
		}
		return err
	})))
	mux.Handle("POST "+playPath+"/answer", fileEndpoint(after(func(r *http.Request, answer []byte) error {
		return game.Resume(r.Context(), answer)
	})))
	mux.Handle("GET "+playPath+"/answer", endpoint(func(*http.Request, []byte) (savedGame, error) {
		return savedGame{portable.Name(strings.TrimLeft(game.FileName, ". ")), game.Answer()}, nil
	}))
	return guard(route(mux), site)
}

func numberIn(r *http.Request, key string) (float64, error) {
	n, err := strconv.ParseFloat(r.URL.Query().Get(key), 64)
	if err != nil || !(math.Abs(n) <= math.MaxInt32) {
		return 0, fmt.Errorf("%w: %s must be a number of up to 9 digits", api.ErrQuery, key)
	}
	return n, nil
}
