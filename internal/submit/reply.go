package submit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"strings"
	"unicode/utf8"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/text/pattern"
)

var scoreLine = pattern.Lazy(`^[-+]?\d{1,100}(\.\d{1,100})?([eE][-+]?\d{1,2})?$`)

func lastLine(output []byte) string {
	text := strings.TrimSpace(string(games.PlainText(output)))
	return strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
}

// parseReply is stricter than the reading of a judge's verdict, since a command may pass on a server's errors:
// "429 Too Many Requests" is no score, and "Invalid API key" no refusal. polled is the ticket that a bare
// "pending" stands for, if any.
func parseReply(line, polled string) (reply api.ContestReply, ok bool) {
	words := strings.Fields(line)
	label, reason, hasColon := strings.Cut(line, ":")
	switch {
	case scoreLine().MatchString(line):
		score, _ := new(big.Rat).SetString(line)
		decimals, _ := score.FloatPrec()
		reply = api.ContestReply{State: api.Accepted, Official: json.Number(score.FloatString(decimals))}
	case strings.EqualFold(line, "accepted"):
		reply.State = api.Accepted
	case strings.EqualFold(line, "pending"):
		reply = api.ContestReply{State: api.Pending, Ticket: polled}
	case len(words) == 2 && strings.EqualFold(words[0], "pending"):
		reply = api.ContestReply{State: api.Pending, Ticket: words[1]}
	case hasColon && label == "invalid": // With a capital, it is more likely the contest's own "Invalid: API key".
		reason = cmp.Or(strings.TrimSpace(reason), "the contest gave no reason")
		reply = api.ContestReply{State: api.Refused, Reason: fmt.Sprintf("%.*s", api.MaxReasonLength/utf8.UTFMax, reason)}
	}
	return reply, reply.Check() == nil
}
