//go:build unix

package e2e

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strconv"
	"sync"
	"testing"
	"time"
)

// contestVariable makes the test binary a client of the mock contest at that URL.
const contestVariable = "E2E_CONTEST"

const (
	contestKey             = "the-teams-secret-key"
	contestInterval        = 40 * time.Millisecond
	contestProblemInterval = 200 * time.Millisecond
	// unluckyAnswer breaks a rule that the farm's judge lacks.
	unluckyAnswer = 666
)

// callContest is a team's script. Its arguments are the key, the route, and perhaps a name and an answer's file.
func callContest(address string, args []string) error {
	form := url.Values{"key": {args[0]}}
	if len(args) > 2 {
		form.Set("name", args[2])
	}
	if len(args) > 3 {
		answer, err := os.ReadFile(args[3])
		if err != nil {
			return err
		}
		form.Set("answer", string(answer))
	}
	response, err := http.PostForm(address+"/"+args[1], form)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		// A careless script shows its key in its errors.
		fmt.Println(response.Status)
		fmt.Fprintln(os.Stderr, "the request was", form.Encode())
		return nil
	}
	_, err = io.Copy(os.Stdout, response.Body)
	return err
}

// A mockContest scores an answer, which is a number, as that number times a factor. The latest submission
// counts, even if it is invalid. It fails the test if a submission breaks its pace.
type mockContest struct {
	t   *testing.T
	url string

	mu     sync.Mutex
	factor int
	// latest has the answer that counts, by problem.
	latest map[string]int
	// arrived has the time of each problem's last submission, and under "" that of any.
	arrived map[string]time.Time
	// busy and down are how many submissions get a 429, and a broken connection.
	busy, down int
	// late gives tickets, each of which is still pending at its first poll.
	late    bool
	tickets map[string][]string
	// silent takes the next submission, and never replies.
	silent bool
}

func newMockContest(t *testing.T) *mockContest {
	c := &mockContest{t: t, factor: 1, latest: map[string]int{}, arrived: map[string]time.Time{}, tickets: map[string][]string{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("key") != contestKey {
			t.Errorf("a request has the key %q", r.FormValue("key"))
		}
		if c.serve(w, r) {
			<-r.Context().Done()
		}
	}))
	t.Cleanup(server.Close)
	c.url = server.URL
	return c
}

func (c *mockContest) serve(w http.ResponseWriter, r *http.Request) (hangs bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	name := r.FormValue("name")
	switch r.URL.Path {
	case "/leaderboard":
		fmt.Fprintf(w, "name,score\na,%d\n", 1000*c.factor)
	case "/poll":
		replies := c.tickets[name]
		fmt.Fprintln(w, replies[0])
		c.tickets[name] = replies[len(replies)-1:]
	case "/submit":
		c.checkPace(name)
		answer, _ := strconv.Atoi(r.FormValue("answer")) // A wrong one counts as 0, which no test expects.
		return c.submit(w, name, answer)
	}
	return false
}

func (c *mockContest) checkPace(name string) {
	now := time.Now()
	for key, least := range map[string]time.Duration{"": contestInterval, name: contestProblemInterval} {
		if pause := now.Sub(c.arrived[key]); pause < least {
			c.t.Errorf("%s came after %v, and the least is %v", name, pause, least)
		}
		c.arrived[key] = now
	}
}

func (c *mockContest) submit(w http.ResponseWriter, name string, answer int) (hangs bool) {
	switch {
	case c.down > 0:
		c.down--
		panic(http.ErrAbortHandler)
	case c.busy > 0:
		c.busy--
		w.WriteHeader(http.StatusTooManyRequests)
		return false
	}
	c.latest[name] = answer
	reply := strconv.Itoa(answer * c.factor)
	if answer == unluckyAnswer {
		reply = "invalid: that number is unlucky"
	}
	switch {
	case c.silent:
		c.silent = false
		return true
	case c.late:
		ticket := fmt.Sprintf("$(t);%d", len(c.tickets))
		c.tickets[ticket] = []string{"pending", reply}
		reply = "pending " + ticket
	}
	fmt.Fprintln(w, reply)
	return false
}

func (c *mockContest) change(do func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	do()
}

func (c *mockContest) has(answers map[string]int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Equal(c.latest, answers)
}
