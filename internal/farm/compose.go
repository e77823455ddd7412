package farm

import (
	"strings"

	"github.com/evofarm/evofarm/internal/compose"
	"github.com/evofarm/evofarm/internal/web"
)

// HostURL returns the URL of the API for a browser on this machine. Under Compose, that is the published port.
func (o Options) HostURL(listening string) string {
	if !o.Config.Compose {
		return listening
	}
	for _, addr := range web.ParseAddresses("advertise", "http", o.Config.Advertise) {
		switch {
		case !strings.HasPrefix(addr.URL, "http"):
		case web.IsWildcard(addr.URL):
			return atHost(addr.URL, "127.0.0.1")
		default:
			return addr.URL
		}
	}
	return listening
}

// LogNextSteps tells a user of Compose what to do with a farm that is ready at the host's URL.
func (o Options) LogNextSteps(hostURL string) {
	if !o.Config.Compose {
		return
	}
	tokenCommand := compose.TokenCommand(o.Config)
	for _, line := range []string{
		"the answers appear on the host in ./best-answers, or in the folder that BESTS names",
		"to see the scores, run: " + compose.Exec + "evofarm status",
		"to see the dashboard, open the link above; if it asks for the token, run: " + tokenCommand,
		"to use evofarm on the host, run: " + compose.ExportToken(tokenCommand) + " EVOFARM_FARM=" + hostURL,
		"to solve your own problems, run: (echo; echo PROBLEMS=./FOLDER) >> .env && docker-compose up -d",
	} {
		o.Log.Info(line)
	}
}

// mirrorSetting is what a user changes to choose another folder for the mirror.
func (o Options) mirrorSetting() string {
	if o.Config.Compose {
		return "BESTS in .env; it must be new or empty. Then run: docker-compose up -d"
	}
	return "--mirror"
}
