package farm

import (
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestUnderComposeLinksHaveThePublishedPort(t *testing.T) {
	const listening = "http://127.0.0.1:7170"
	for settings, want := range map[string]string{
		"compose=true advertise=http://0.0.0.0:1,nats://0.0.0.0:2":     "http://127.0.0.1:1",
		"compose=true advertise=nats://192.0.2.1:2,http://192.0.2.1:1": "http://192.0.2.1:1",
		"compose=true":                 listening,
		"advertise=http://192.0.2.1:1": listening,
	} {
		if got := optionsFor(t, toygame.Tour{}, strings.Fields(settings)...).HostURL(listening); got != want {
			t.Errorf("%s: got %s, want %s", settings, got, want)
		}
	}
}
