//go:build unix

package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/api"
)

// withScript makes a stopped farm that has the answer "1 0" to pair, and a config whose command is a script.
func withScript(t *testing.T, script, settings string) {
	t.Helper()
	inFolder(t, map[string]string{
		"pair.cities": pair, "pair.tour": "1 0", "send.sh": script,
		"c.yaml": "submit:\n  command: sh send.sh {name} {game} {score}\n  interval: 1ms\n  poll_interval: 1ms\n" + settings,
	})
	expect(t, 0, "add pair.cities")
	expect(t, 0, "import pair.tour")
}

func TestSubmitSendsOnceAndShowsAWrongJudge(t *testing.T) {
	withScript(t, `echo "$@" "$(cat)" >>sent; echo 15`, "")
	stdout, _ := expect(t, 0, "submit --config c.yaml --dry-run")
	contains(t, stdout, "pair tour 14")
	stdout, stderr := expect(t, 0, "submit --config c.yaml")
	contains(t, stdout, "pair: 14 is accepted, with the official score 15")
	contains(t, stderr, "THE JUDGE IS WRONG on pair: it gives 14, and the contest gives 15")
	_, stderr = expect(t, 0, "submit --config c.yaml")
	contains(t, stderr, "nothing new to send")
	if sent, _ := os.ReadFile("sent"); string(sent) != "pair tour 14 1 0\n" {
		t.Errorf("the script got %q", sent)
	}
	stdout, _ = expect(t, 0, "status")
	contains(t, stdout, "SUBMITTED", "accepted", "it gives 14, and the contest gives 15")

	stdout, _ = expect(t, exitUsage, "submit pair other --again --config c.yaml --json")
	contains(t, stdout, `"official": 15`, `"differs": true`, `"unsent": []`)
}

func TestSubmitShowsAFailureHereAndKeepsItsOutputFromTheFarm(t *testing.T) {
	withScript(t, "echo 429; echo 'GET /?key=hunter2' >&2; exit 22", "  limit: 4\n")
	_, stderr := expect(t, exitFailure, "submit --config c.yaml")
	contains(t, stderr, "submit.command failed on pair: exit code 22 | 429 | GET /?key=hunter2", "1 answer left unsent")
	if tries := strings.Count(stderr, "exit code 22"); tries != 3 {
		t.Errorf("it tried %d times", tries)
	}
	stdout, _ := expect(t, 0, "status")
	contains(t, stdout, "the best of pair is unsent: exit code 22")
	if stored, err := os.ReadFile(".evofarm/farm.db"); err != nil || strings.Contains(string(stored), "hunter2") {
		t.Errorf("the store has the command's output, or cannot be read: %v", err)
	}
	_, stderr = expect(t, exitFailure, "submit --config c.yaml --watch")
	contains(t, stderr, "1 answer left unsent: the limit of 4 submissions is reached")
}

func TestSubmitPollsATicket(t *testing.T) {
	withScript(t, `case $1 in pair) echo 'pending a;b';; 'a;b') echo 'invalid: too long'; exit 1;; esac`, "  poll: [sh, send.sh, {ticket}]\n")
	stdout, stderr := expect(t, exitFailure, "submit --config c.yaml")
	contains(t, stdout, "pair: 14 is pending, with the ticket a;b", "pair: 14 is refused: too long")
	contains(t, stderr, "the contest refused 1 answer")
	stdout, _ = expect(t, 0, "status")
	contains(t, stdout, "the best of pair is refused: too long")
}

func TestSubmitStopsACommandThatHangs(t *testing.T) {
	withScript(t, "echo accepted; sleep 600", "  timeout: 50ms\n  limit: 1\n")
	_, stderr := expect(t, exitFailure, "submit --config c.yaml")
	contains(t, stderr, "submit.timeout", "1 answer left unsent")
}

func TestSubmitNamesTheFaultInItsConfig(t *testing.T) {
	for config, want := range map[string]string{
		"threads: 1":                                    "submit.command is not set",
		"submit.command: send {problem}":                "has no {problem}; use one of {name}, {game}, {answer}, {score}",
		"submit.command: send {answer} | tail":          "submit.command: commands run without a shell",
		"submit.command: []":                            "it names no program",
		"submit: {command: s, poll: 'p {answer}'}":      "submit.poll: ",
		"submit: {command: s, leaderboard: l}":          "set known to the file that the farm reads",
		"submit: {command: s, leaderboard: 'l {name}'}": "it takes no placeholders",
	} {
		inFolder(t, map[string]string{"c.yaml": config})
		_, stderr := expect(t, exitUsage, "submit --config c.yaml")
		contains(t, stderr, want)
	}
	_, stderr := expect(t, exitUsage, "config set submit.command=send")
	contains(t, stderr, "a farm does not accept the keys of submit")
}

func TestConfigDoesNotPassOnAFarmsSubmitCommand(t *testing.T) {
	inFolder(t, nil)
	for _, settings := range []api.Settings{
		{Commented: "submit:\n\tcommand: other\n", JSON: json.RawMessage("{}")},
		{JSON: json.RawMessage(`{"settings": {"submit": {"command": "other"}}}`)},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/farm") {
				fmt.Fprint(w, `{"farm": "abcdefgh"}`)
			} else if err := json.NewEncoder(w).Encode(settings); err != nil {
				t.Error(err)
			}
		}))
		stdout, stderr := expect(t, exitFailure, "config --set token=sesame --farm "+server.URL)
		server.Close()
		contains(t, stderr, "which a farm must never send")
		if stdout != "" {
			t.Errorf("it printed %s", stdout)
		}
	}
}
