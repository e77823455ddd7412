package configs

import (
	"errors"
	"strings"
	"testing"
)

const withSubmit = "submit:\n  command: send --key=hunter2 {name}\n  poll: [poll, hunter2, {ticket}]\n  deadline: 2021-07-12T14:00:00+02:00\n"

func TestNoListingHasTheCommandsOfSubmit(t *testing.T) {
	config := mustLoad(t, Sources{File: saved(t, "c.yaml", withSubmit)})
	wantEqual(t, "command", config.Submit.Command.Value, "send --key=hunter2 {name}")
	wantEqual(t, "deadline", config.Submit.Deadline.UTC().Hour(), 12)
	for _, own := range []string{written(t, config.WriteCommented), written(t, config.WriteJSON), string(config.SearchFile())} {
		if strings.Contains(own, "hunter2") {
			t.Errorf("the command is in:\n%s", own)
		}
	}
	farm := config.WithoutLocal()
	if listed := written(t, farm.WriteCommented) + written(t, farm.WriteJSON); strings.Contains(listed, "submit") {
		t.Errorf("a farm would list:\n%s", listed)
	}
	wantEqual(t, "keys that need a restart", mustReload(t, config, "submit.interval: 9s").NeedRestart, nil)
}

func TestOnlyAFileGivesTheCommandsOfSubmit(t *testing.T) {
	wantParts(t, refusal(t, Sources{Flags: set("submit.command=send"), Environment: []string{"EVOFARM_SUBMIT_POLL=poll"}}),
		"submit.command: is read only from a config file", "submit.poll: is read only from a config file")
	config := mustLoad(t, Sources{})
	for _, key := range []string{"submit.command", "submit.interval"} {
		amendment := Amendment{Key: key, Value: "1s"}
		if _, err := config.Check(amendment); !errors.Is(err, ErrLocal) {
			t.Errorf("config set of %s gave %v", key, err)
		}
		// A backup's values come this way.
		if amended, holding := config.Amend([]Amendment{amendment}); len(holding) > 0 || amended.Submit != config.Submit {
			t.Errorf("a stored %s is in force", key)
		}
	}
}

func TestTheKeysOfSubmitAreFoundHoweverTheyAreSpelt(t *testing.T) {
	config := mustLoad(t, Sources{})
	for text, want := range map[string]bool{
		withSubmit: true, `"\x53UBMIT.command": x`: true, `{"submit": {"poll": ["x"]}}`: true, "[submit]\ncommand = 'x'": true,
		"<<: {submit: {command: x}}": true, "# submit:\nout: submit": false, written(t, config.WithoutLocal().WriteCommented): false,
	} {
		wantEqual(t, text, config.HasLocalKey([]byte(text)), want)
	}
}

func TestADeadlineNeedsItsZone(t *testing.T) {
	wantParts(t, refusal(t, Sources{Flags: set("submit.deadline=2021-07-12 12:00")}), "is not a time with a zone")
}
