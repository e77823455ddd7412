package submit

import (
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/api"
)

func TestOnlyTheFourFormsAreReplies(t *testing.T) {
	for output, want := range map[string]api.ContestReply{
		"sending\r\n1200\r\n\r\n": {State: api.Accepted, Official: "1200"},
		"+007.50":                 {State: api.Accepted, Official: "7.5"},
		"-1.5e3":                  {State: api.Accepted, Official: "-1500"},
		"9007199254740993":        {State: api.Accepted, Official: "9007199254740993"},
		"Accepted":                {State: api.Accepted},
		"pending a;$(b)":          {State: api.Pending, Ticket: "a;$(b)"},
		"invalid: edge 3: long":   {State: api.Refused, Reason: "edge 3: long"},
		"invalid:":                {State: api.Refused, Reason: "the contest gave no reason"},
	} {
		if got, ok := parseReply(lastLine([]byte(output)), ""); !ok || got != want {
			t.Errorf("%q gave %+v, want %+v", output, got, want)
		}
	}
	for _, output := range []string{
		"", "429 Too Many Requests", "Invalid API key", "Invalid: API key abc", "invalid token: abc", "not accepted", "accepted\nbye", "1,200", "NaN", "1e999",
		"pending", "pending two words", "pending \x1b[2J", "pending \xff", "pending " + strings.Repeat("x", 201),
	} {
		if got, ok := parseReply(lastLine([]byte(output)), ""); ok {
			t.Errorf("%q passed for %+v", output, got)
		}
	}
	if got, ok := parseReply("pending", "t1"); !ok || got.Ticket != "t1" {
		t.Errorf("a poll's bare pending gave %+v", got)
	}
}
