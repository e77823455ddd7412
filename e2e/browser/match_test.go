package browser

import (
	"bytes"
	"context"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// tugOfWar is a match in which the right side gains 1 a turn.
func tugOfWar(t *testing.T, turns int) games.File {
	var recording bytes.Buffer
	_, err := toygame.Tug{}.Play(t.Context(), games.Match{
		Players: []games.Player{{Bot: "idle"}, {Bot: "steady", Values: []float64{1, 0}}}, Conditions: []int{turns, 1}, Record: &recording,
	})
	check(t, err)
	return games.File{Name: "<i>.tug", Data: recording.Bytes()}
}

func TestARecordedMatchIsWatchedWithItsTable(t *testing.T) {
	t.Parallel()
	v := viewer{tab: newTab(t), farm: startFarmOf(t, problemfile.Catalogue{toygame.Tug{}})}
	v.preferMotion("reduce")
	v.tolerate("400", "404")
	v.open(v.farm.link() + "#/match?hash=0")
	v.awaitText(".replay-notice", "no longer holds this recording")
	v.upload(".watch input", games.File{Name: "notes.txt", Data: []byte("text")})
	v.awaitText("#notices", "not a recorded match of any known game (tug)")
	v.click("#notices button")

	v.upload(".watch input", tugOfWar(t, 40))
	v.awaitFrame(0)
	v.awaitText(".replay-about", "The rope ends at 40<i>.tug")
	v.keys(kb.End)
	v.awaitFrame(40)
	v.awaitText(".replay-table tr:first-child", "turnleft <b>right")
	v.awaitText(".replay-table tr:last-child", "4001")
	v.inspect("match")
	v.keys(kb.ArrowLeft)
	v.awaitText(".replay-table tr:last-child", "3901")
	if facts := eval[string](v.tab, `document.querySelector('.replay-facts').textContent`); facts != "rope39" {
		t.Errorf("the facts are %q", facts)
	}

	eval[bool](v.tab, `{
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([`+quoted(string(tugOfWar(t, 5).Data))+`], 'dropped.json'));
		document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
	}`)
	v.awaitText(".replay-about", "The rope ends at 5")
	v.awaitText("#notices li", "dropped.jsonrecorded match")

	options := v.farm.options("listen=127.0.0.1:0")
	address := make(chan string)
	defer background(t, func(ctx context.Context) error {
		defer close(address)
		return farm.ServeRecording(ctx, options, tugOfWar(t, 7), "", func(url string) { address <- url })
	})()
	v.open(<-address)
	v.awaitText(".replay-about", "The rope ends at 7")
	v.open("about:blank")
}
