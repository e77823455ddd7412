package browser

import (
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/api"
)

func TestTheTableShowsWhatTheContestHas(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	page := newTab(t)
	f.add(example(t, "quarry"))
	f.answer("quarry", "A")
	page.open(f.link())
	page.await(`document.querySelector('#problems td.submitted')?.checkVisibility() === false`)

	turn, err := f.TakeTurn(t.Context(), api.TurnRequest{Name: "quarry", Timeout: time.Minute})
	check(t, err)
	page.awaitText("#problems td.submitted", "unsent")
	for _, reply := range []api.ContestReply{{State: api.Pending, Ticket: "t1"}, {State: api.Accepted, Official: "1200"}} {
		_, err = f.ReportTurn(t.Context(), api.TurnReport{Name: "quarry", Turn: turn.ID, ContestReply: reply})
		check(t, err)
		page.awaitText("#problems td.submitted", string(reply.State))
	}
	page.awaitText("#problems td.submitted", "official 1,200\nours 0")
	page.awaitText("#alerts", "It gives 0, and the contest gives 1,200.")
}
