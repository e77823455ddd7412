package halite

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
)

func TestOfficialReplays(t *testing.T) {
	testenv.Slow(t)
	for _, o := range officials(t) {
		t.Run(o["file"], func(t *testing.T) {
			r := o.replay(t)
			notes, err := r.Check(t.Context())
			if err != nil || r.Frames() != o.number("turns")+1 {
				t.Fatalf("%d frames: %v", r.Frames(), err)
			}
			var wantNotes []string
			if player, turn, ejected := strings.Cut(o["ejected"], "@"); ejected {
				wantNotes = []string{fmt.Sprintf("assumed that player %s (quitter) was ejected on turn %s, as nothing else explains that frame", player, turn)}
			}
			if !slices.Equal(notes, wantNotes) {
				t.Errorf("the notes are %q, not %q", notes, wantNotes)
			}

			ranking := r.ranking()
			if ranks := ranking.ranks(); !slices.Equal(ranks, o.numbers("ranks")) {
				t.Errorf("the ranks are %v, not %s", ranks, o["ranks"])
			}
			for seat, c := range ranking.records {
				if c.cells != o.numbers("final_territory")[seat] || c.framesAlive-1 != o.numbers("last_frame_alive")[seat] {
					t.Errorf("player %d has %d cells, and lasted %d frames", seat+1, c.cells, c.framesAlive)
				}
			}

			start := generate(o.number("asked_width"), o.number("asked_height"), o.number("players"), uint32(o.number("seed")))
			if start.width != r.start.width || !slices.Equal(start.sites, r.start.sites) || !slices.Equal(start.production, r.start.production) {
				t.Error("the generator makes another map")
			}
		})
	}
}

func TestEverySizeHasAMap(t *testing.T) {
	for players := minPlayers; players <= maxPlayers; players++ {
		for side := minMapSide; side < 26; side++ {
			w := generate(side, 37-side, players, uint32(side*players))
			totals := w.sumByPlayer()
			for _, h := range totals[1 : players+1] {
				if h != totals[1] || h.cells != 1 || h.production < 1 || w.width > side || w.height > 37-side {
					t.Fatalf("%d players at %dx%d get %dx%d and %v", players, side, 37-side, w.width, w.height, totals)
				}
			}
		}
	}
}

func TestCheckFindsDoctoring(t *testing.T) {
	_, honest := record(t, newMatch(4, 12, builtIn("field", ""), builtIn("claims", "")))
	size := honest.start.size()
	piece := slices.IndexFunc(honest.frame(20).sites, func(s site) bool { return s.owner == 1 && s.strength > 0 })
	unclaimed := slices.IndexFunc(honest.frame(20).sites, func(s site) bool { return s.owner == neutral })
	was := honest.frame(20).sites[piece].strength
	for want, doctor := range map[string]func(r *replay){
		fmt.Sprintf("turn 20: the strength of %s is %d in the recording, but the rules give %d", honest.start.describe(piece), was-1, was): func(r *replay) {
			r.frame(20).sites[piece].strength--
		},
		"turn 20: the owner of " + honest.start.describe(piece) + " is 2 in the recording, but the rules give 1": func(r *replay) { r.frame(20).sites[piece].owner = 2 },
		"turn 21: the move of " + honest.start.describe(unclaimed):                                               func(r *replay) { r.ordersAfter(20)[unclaimed] = east },
		"turn 21: the ": func(r *replay) { r.ordersAfter(20)[piece] = (r.ordersAfter(20)[piece] + 1) % 5 },
		// An ejection leaves the pieces without that turn's production.
		"turn 20: the ":                    func(r *replay) { r.frame(20).eject(1) },
		"turn 31: the recording has ended": func(r *replay) { r.frames = r.frames[:31*size] },
		"but the rules end the game":       func(r *replay) { r.add(make([]order, size), r.frame(r.Frames()-1)) },
	} {
		r := *honest
		r.frames = slices.Clone(r.frames)
		r.orders = slices.Clone(r.orders)
		doctor(&r)
		_, err := r.Check(t.Context())
		wantError(t, err, want)
	}
}

const tinyReplay = `{"version": 11, "width": 3, "height": 1, "num_players": 2, "num_frames": 2, "player_names": ["a\u001b[2J", "b"],
"productions": [[1, 2, 3]], "frames": [[[[1, 9], [0, 5], [2, 7]]], [[[1, 0], [0, 5], [0, 0]]]], "moves": [[[0, 0, 0]]]}`

func TestBrokenReplays(t *testing.T) {
	for _, c := range []struct{ old, broken, want string }{
		{`"version": 11`, `"version": 9`, "version: 9 is not 11"},
		{`"width": 3`, `"width": "3"`, `width: is not a whole number from 1 to 255, but the text "3"`},
		{`"num_players": 2`, `"num_players": 1`, "num_players: 1 is not a whole number from 2 to 6"},
		{`"num_frames": 2`, `"num_frames": 2000000000`, "frames: must have 2000000000 entries, not 2"},
		{`, "b"`, ``, "player_names: must have 2 names, not 1"},
		{`"moves"`, `"orders"`, "moves: is missing"},
		{`[[1, 2, 3]]`, `[[1, 2]]`, "productions[0]: must have 3 entries, not 2"},
		{`[[1, 2, 3]]`, `null`, "productions: must be a list"},
		{`[2, 7]`, `[2, 256]`, `frames[0][0][2][1]: must be a whole number from 0 to 255, not "256"`},
		{`[2, 7]`, `[3, 7]`, "frames[0][0][2]: the owner is 3"},
		{`]]]}`, `]]`, "line 2: it is not valid JSON: it ends too soon"},
		{tinyReplay, `[]`, "it is not an object"},
	} {
		_, err := game{}.ReadRecording(t.Context(), games.File{Data: []byte(strings.Replace(tinyReplay, c.old, c.broken, 1))})
		wantError(t, err, c.want)
	}
}

func TestReplayIsWrittenAsItWasRead(t *testing.T) {
	var written bytes.Buffer
	if err := must(readReplay(t.Context(), []byte(tinyReplay))).write(&written); err != nil {
		t.Fatal(err)
	}
	if want := strings.Join(strings.Fields(tinyReplay), "") + "\n"; written.String() != want {
		t.Errorf("it is %s, not %s", &written, want)
	}
}

func TestFrames(t *testing.T) {
	file := games.File{Name: "download", Data: []byte("\uFEFF" + tinyReplay)}
	if !(game{}).RecogniseRecording(file) {
		t.Error("a replay is not known by its content")
	}
	r := must(game{}.ReadRecording(t.Context(), file))
	var frame games.Frame
	r.Draw(0, &frame)
	var names []string
	for _, look := range frame.Cells {
		names = append(names, r.Legend().Looks[look].Name)
	}
	want := []string{"red, strength 1 to 32, production 1", "neutral, strength 1 to 32, production 2", "blue, strength 1 to 32, production 3"}
	if !slices.Equal(names, want) {
		t.Errorf("the cells are %q", names)
	}
	r.Draw(1, &frame)
	if got := fmt.Sprint(frame.Panel[1:], frame.Banner); got != "[[A red a?[2J 1 1 0] [B blue b out  ]]player 1 (a?[2J) won after 1 turn" {
		t.Errorf("the last frame has %s", got)
	}
}
