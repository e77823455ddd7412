package submit

import (
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/plugin"
)

func TestTheFarmCannotAddAFlag(t *testing.T) {
	values := map[plugin.Placeholder]string{plugin.Name: "--url=other", plugin.Game: "tours", plugin.Score: "-5"}
	for line, want := range map[string]bool{
		"send {name}": true, "send -v {name}.txt": true, "send -- {name}": false, "send --name={name}": false, "send {game} {score}": false,
	} {
		command := plugin.Command{Args: strings.Fields(line)}
		if got := gainsFlag(command, command.Fill(values)); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}
