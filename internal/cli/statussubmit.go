package cli

import (
	"fmt"

	"github.com/evofarm/evofarm/internal/api"
)

// sentText reads like "144 is pending, with the ticket a7".
func sentText(sent api.Sent) string {
	text := fmt.Sprintf("%s is %s", scoreText(sent.Score), sent.State)
	switch {
	case sent.Official != "":
		return text + ", with the official score " + sent.Official.String()
	case sent.State == api.Pending:
		return text + ", with the ticket " + sent.Ticket
	case sent.Reason != "":
		return text + ": " + sent.Reason
	}
	return text
}

func mismatchText(name string, sent api.Sent) string {
	return fmt.Sprintf("THE JUDGE IS WRONG on %s: it gives %s, and the contest gives %s", name, scoreText(sent.Score), sent.Official)
}

func (s standings) mismatchLines() (lines []string) {
	for _, problem := range s {
		if problem.Submitted != nil && problem.Submitted.Mismatch != nil {
			lines = append(lines, mismatchText(problem.Name, *problem.Submitted.Mismatch))
		}
	}
	return lines
}

// submitLines say why bests are refused or unsent, where there is a reason.
func (s standings) submitLines() (lines []string) {
	for _, problem := range s {
		submitted := problem.Submitted
		if submitted == nil || submitted.Reason == "" {
			continue
		}
		line := fmt.Sprintf("the best of %s is %s: %s", problem.Name, submitted.State, submitted.Reason)
		if problem.Solved == 0 {
			line = problem.Name + ": " + submitted.Reason
		}
		if submitted.State == api.Refused && submitted.Latest.State != api.Refused {
			line += "; in its place, " + sentText(*submitted.Latest)
		}
		lines = append(lines, line)
	}
	return lines
}
