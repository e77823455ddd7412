package farm

import (
	"cmp"
	"net"
	"net/netip"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/web"
)

// Nothing here listens or connects: the addresses are only text.
func TestInvitations(t *testing.T) {
	t.Parallel()
	const published = "nats=nats://nats:4222 nats_config=nats.conf advertise="
	for name, test := range map[string]struct {
		settings, listen, embedded, reached, host string
		want                                      string
		warnings                                  []string
	}{
		"a guess":            {want: "https://192.0.2.9:7170#sha256=f tls://192.0.2.9:4222#sha256=f", warnings: []string{"--host"}},
		"the first of hosts": {settings: "hosts=a.example,b.example", reached: "http://b.example:7170", want: "https://a.example:7170#sha256=f tls://a.example:4222#sha256=f"},
		"a given host":       {settings: "hosts=a.example", host: "2001:db8::1", want: "https://[2001:db8::1]:7170#sha256=f tls://[2001:db8::1]:4222#sha256=f"},
		"an unlisted name":   {host: "c.example", want: "https://c.example:7170#sha256=f tls://c.example:4222#sha256=f", warnings: []string{"EVOFARM_HOSTS"}},
		"through a proxy":    {listen: "127.0.0.1:7170", reached: "https://c.example/farm", want: "https://c.example/farm tls://c.example:4222#sha256=f"},
		"an HTTPS proxy":     {settings: "advertise=https://c.example:8443", want: "https://c.example:8443 tls://c.example:4222#sha256=f", warnings: []string{"EVOFARM_HOSTS"}},
		"a plain proxy": {
			listen: "127.0.0.1:7170", reached: "http://c.example/farm", want: "http://c.example/farm tls://c.example:4222#sha256=f", warnings: []string{"not encrypted"},
		},
		"reached directly": {reached: "http://192.0.2.1:7170", want: "https://192.0.2.1:7170#sha256=f tls://192.0.2.1:4222#sha256=f"},
		"one interface":    {listen: "192.0.2.1:7170", embedded: "nats://192.0.2.2:4222", want: "https://192.0.2.1:7170#sha256=f tls://192.0.2.2:4222#sha256=f"},
		"loopback": {
			listen: "127.0.0.1:7170", embedded: "nats://127.0.0.1:4222", want: "https://127.0.0.1:7170#sha256=f tls://127.0.0.1:4222#sha256=f",
			warnings: []string{"--listen 0.0.0.0:7170", "--nats-listen 0.0.0.0:4222"},
		},
		"outside servers": {
			settings: "nats=tls://me:secret@q.example:1,localhost:2,inner:3", host: "192.0.2.1",
			want:     "https://192.0.2.1:7170#sha256=f tls://q.example:1,nats://192.0.2.1:2,nats://inner:3",
			warnings: []string{"credentials", "beyond loopback", "advertise", "without encryption"},
		},
		"published ports": {settings: published + "http://0.0.0.0:1,nats://:2", host: "192.0.2.1", want: "https://192.0.2.1:1#sha256=f tls://192.0.2.1:2#sha256=f"},
		"on one address":  {settings: published + "nats://192.0.2.1:2,http://192.0.2.1:1", want: "https://192.0.2.1:1#sha256=f tls://192.0.2.1:2#sha256=f"},
		"on loopback": {
			settings: published + "http://127.0.0.1:1,nats://127.0.0.1:2", host: "192.0.2.1", want: "https://192.0.2.1:1#sha256=f tls://192.0.2.1:2#sha256=f",
			warnings: []string{"published only on 127.0.0.1:1", "published only on 127.0.0.1:2"},
		},
	} {
		options := optionsFor(t, toygame.Tour{}, strings.Fields(test.settings)...)
		link := queueLink{conn: &queue.Conn{}}
		if options.Config.NATS == "" {
			link.embeddedURL = cmp.Or(test.embedded, "nats://0.0.0.0:4222")
		}
		farm := web.Addresses{Hosts: options.Config.Hosts, Names: options.Config.Hosts, NeedsToken: true}
		farm.API, farm.NATS = options.publicAddresses(net.TCPAddrFromAddrPort(netip.MustParseAddrPort(cmp.Or(test.listen, "[::]:7170"))), link, "f")
		got := invite(farm, cmp.Or(test.reached, "http://127.0.0.1:7170"), test.host, func() string { return "192.0.2.9" }, looksDirect)
		if got.URL+" "+got.NATS != test.want || len(got.Warnings) != len(test.warnings) {
			t.Errorf("%s: got %+v, want %s and %q", name, got, test.want, test.warnings)
			continue
		}
		for i, warning := range got.Warnings {
			if !strings.Contains(warning, test.warnings[i]) || strings.Contains(warning, "secret") {
				t.Errorf("%s: got %q, want %q", name, warning, test.warnings[i])
			}
		}
	}
}
