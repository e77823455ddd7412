package orbit

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
)

// skirmish has every kind of command. At tick 2 two defenders split, the higher id first.
func skirmish(t *testing.T) string {
	t.Helper()
	attack := says(noKeys, `{"design":[100,64,4,1]}`,
		`{"cmds":[{"op":"thrust","ship":1,"vec":[1,1]},{"op":"shoot","ship":1,"target":[0,0],"power":70}]}`, idle,
		`{"cmds":[{"op":"detonate","ship":1}]}`)
	defence := says(noKeys, plain,
		`{"cmds":[{"op":"split","ship":0,"stats":[50,0,0,2]}]}`,
		`{"cmds":[{"op":"split","ship":2,"stats":[7,0,0,1]},{"op":"split","ship":0,"stats":[9,0,0,1]}]}`, idle)
	_, text := record(t, matchOf(1, 20, attack.player(), defence.player()))
	return text
}

func TestEveryDoctoredNumberIsFound(t *testing.T) {
	text := skirmish(t)
	if got, want := checked(t, text).Outcome(), "the defender won at tick 3, with 4 defenders left"; got != want {
		t.Errorf("the outcome is %q, want %q", got, want)
	}
	states := strings.Index(text, "\n")
	for _, at := range regexp.MustCompile(`\d+`).FindAllStringIndex(text[states:], -1) {
		digit := states + at[0]
		doctored := text[:digit] + "1" + text[digit:]
		rec, err := game{}.ReadRecording(t.Context(), games.File{Data: []byte(doctored)})
		if err == nil {
			_, err = rec.Check(t.Context())
		}
		// A shot that does no damage may be aimed elsewhere.
		if err == nil && !strings.Contains(text[digit-12:digit], `"target"`) {
			t.Errorf("nothing is wrong with %s", doctored[digit-30:digit+5])
		}
	}
}

func TestTheCheckNamesTheDifference(t *testing.T) {
	text := skirmish(t)
	for _, c := range []struct{ old, new, want string }{
		{`[341,0,0,1]`, `[342,0,0,1]`, "tick 2: ship 0: stats is [342,0,0,1] in the recording, but [341,0,0,1] by the rules"},
		{`"vec":[1,1]`, `"vec":[2,2]`, `tick 1: ship 1: cmds is [{"op":"thrust"`},
		{`[400,0,0,4]`, `[441,0,0,4]`, "tick 0: ship 0: stats: the design [441,0,0,4] costs 449"},
		{`"winner":"defender"`, `"winner":"attacker"`, "tick 3: winner is attacker in the recording, but defender by the rules"},
		{`"max_ticks":20`, `"max_ticks":2`, "by the rules the game ended at tick 2"},
		{`"last_tick":3`, `"last_tick":4`, "its last_tick is 4"},
		{`"finished":true`, `"finished":false`, "finished is false in the recording"},
		{`"winner":"defender"`, `"winner":"defender","forfeits":{"attacker":"late"}`, "has a forfeit, but by the rules the game was over"},
		{`"safe":128`, `"safe":129`, "planet: a duel's"},
	} {
		_, err := read(t, strings.Replace(text, c.old, c.new, 1)).Check(t.Context())
		wantError(t, err, c.want)
	}
}

func TestTheWinnerFollowsFromAForfeit(t *testing.T) {
	_, text := record(t, matchOf(1, 20, says(noKeys, plain, idle, "").player(), says(noKeys, plain, idle).player()))
	for _, c := range []struct{ old, new, want string }{
		{`"winner":"defender"`, `"winner":null`, "winner is null in the recording, but defender"},
		{`"winner":"defender"`, `"winner":"attacker"`, "winner is attacker in the recording, but defender"},
		{`"forfeits":{`, `"forfeits":{"defender":"",`, "winner is defender in the recording, but null"},
		{`"finished":true`, `"finished":false`, "finished is false"},
	} {
		_, err := read(t, strings.Replace(text, c.old, c.new, 1)).Check(t.Context())
		wantError(t, err, c.want)
	}
}

func TestARecordingThatIsCutShortNamesNoWinner(t *testing.T) {
	start := strings.Join(strings.SplitAfter(skirmish(t), "\n")[:3], "")
	if got, want := read(t, start).Outcome(), "the recording stops at tick 1, but its last_tick is 3"; got != want {
		t.Errorf("the outcome is %q, want %q", got, want)
	}
}

func TestBrokenRecordings(t *testing.T) {
	text := skirmish(t)
	header, states, _ := strings.Cut(text, "\n")
	changed := func(from, to string) string { return strings.Replace(text, from, to, 1) }
	for want, broken := range map[string]string{
		"it ends before the line of tick 0":          header,
		"line 1: the header's kind must be":          states,
		"line 5: it is not valid JSON":               text[:len(text)-9],
		"line 3: tick is 2, but must be 1":           changed(`"tick":1`, `"tick":2`),
		"line 2: ships[0]: heat is missing":          changed(`"heat":0,`, ""),
		"line 2: ships[0]: vel must be a list of 2":  changed(`"vel":[0,0]`, `"vel":[0,0,0]`),
		"line 2: ships[0]: stats must be a list":     changed(`[400,0,`, `[400,null,`),
		"line 2: ships.heat: want a whole number":    changed(`"heat":0`, `"heat":"cold"`),
		"line 2: ships[0]: role must be attacker or": changed(`"role":"defender"`, `"role":"pirate"`),
		"line 2: two ships have the id 0":            changed(`"id":1`, `"id":0`),
		"line 2: ships[0]: cmds has detonate twice":  changed(`"cmds":[]`, `"cmds":[{"op":"detonate","power":1},{"op":"detonate","power":1}]`),
		"line 1: planet.radius is missing":           changed(`"radius":16,`, ""),
	} {
		_, err := game{}.ReadRecording(t.Context(), games.File{Data: []byte(broken)})
		wantError(t, err, want)
	}
}

func TestARecordingSavedOnWindows(t *testing.T) {
	if rec := checked(t, "\uFEFF"+strings.ReplaceAll(skirmish(t), "\n", "\r\n\r\n")); rec.Frames() != 4 {
		t.Errorf("it has %d frames", rec.Frames())
	}
}

func TestFrames(t *testing.T) {
	rec := read(t, skirmish(t))
	var frame games.Frame
	count := func(figure games.Figure, ink games.Colour) (n int) {
		for _, shape := range frame.Shapes {
			if shape.Figure == figure && shape.Ink == ink {
				n++
			}
		}
		return n
	}
	red, green := coloursByRole[attacker], coloursByRole[defender]
	rec.Draw(1, &frame)
	got := []int{
		count(games.Square, planetInk), count(games.Box, borderInk), count(games.Square, red.hull), count(games.Disc, green.hull),
		count(games.Line, green.velocity), count(games.Line, red.beam), count(games.Letter, labelInk),
	}
	if want := []int{1, 2, 1, 2, 2, 1, 3}; !slices.Equal(got, want) {
		t.Errorf("the counts of shapes are %v, want %v", got, want)
	}
	if row := strings.Join(frame.Panel[1], "|"); len(frame.Panel) != 4 || !strings.HasPrefix(row, "■ 1|95|64|4|1|64/64|thrust 1,1; shoot 64→") {
		t.Errorf("the panel is %q", frame.Panel)
	}
	rec.Draw(3, &frame)
	if count(games.Box, blastInk) != 1 || count(games.Square, red.hull) != 0 || frame.Banner != rec.Outcome() {
		t.Errorf("the last frame is %+v", frame)
	}

	thickness := func(damage int) float64 {
		return rec.drawWeapons(nil, &ship{done: actions{ops: opShoot, shot: shot{damage: damage}}})[0].Size
	}
	if miss, graze, hit := thickness(0), thickness(50), thickness(190); miss <= 0 || graze <= miss || hit <= graze {
		t.Errorf("shots are %v, %v and %v thick", miss, graze, hit)
	}
}
