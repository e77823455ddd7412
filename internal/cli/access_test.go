package cli

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/evofarm/evofarm/configs"
)

func serviceLog(settings configs.Log) (*output, *strings.Builder) {
	var stderr strings.Builder
	o := newOutput(io.Discard, &stderr)
	o.useServiceLog(settings)
	return o, &stderr
}

func TestATextRecordIsOneLine(t *testing.T) {
	o, out := serviceLog(configs.Log{Format: "text", Level: "warn"})
	o.log.Info("unseen")
	o.log.Warn("a\r\nb", "k\ney", "x=\u2028", "error", errors.Join(errors.New("one"), errors.New("two")), "name", "\x1b[2J")
	if got, want := out.String()[len(time.DateTime):], ` warning: a\r\nb k\ney="x=\u2028" error="one\ntwo" name="\x1b[2J"`+"\n"; got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestAJSONLogTakesInNotesAndErrors(t *testing.T) {
	o, out := serviceLog(configs.Log{Format: "json", Level: "debug"})
	o.log.Debug("seen", "took", time.Second, "score", json.Number("2.50"))
	o.console.print("a note")
	o.fail(errors.New("one\ntwo"))
	var got []string
	for line := range strings.Lines(out.String()) {
		_, rest, _ := strings.Cut(line, ",")
		got = append(got, rest)
	}
	const want = `"level":"DEBUG","msg":"seen","took":"1s","score":2.50}
"level":"INFO","msg":"a note"}
"level":"ERROR","msg":"one\ntwo"}
`
	if strings.Join(got, "") != want {
		t.Errorf("got\n%s", out)
	}
}

func TestPowerShellLine(t *testing.T) {
	got := powerShellLine("it's ’$x", "evofarm pull --farm", "http://[::1]:1")
	if want := `$env:EVOFARM_TOKEN = 'it''s ’’$x'; evofarm pull --farm 'http://[::1]:1'`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestInviteRefusesWhatIsNoHost(t *testing.T) {
	for _, host := range []string{"http://farm", "farm:7170", "0.0.0.0", "a;b", "-x"} {
		_, stderr := expect(t, 2, "invite --host="+host)
		contains(t, stderr, "--host takes")
	}
}
