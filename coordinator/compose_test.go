//go:build unix

package coordinator

import (
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestUnderComposeARefusedCommandNamesTheVariable(t *testing.T) {
	const cure = "run: (echo; echo EVOFARM_ALLOW_COMMANDS=true) >> .env && docker-compose up -d"
	r := newRig(t, toygame.Tour{}).withHost(true)
	r.push(digits(t, asItIs), api.New)
	r.add(digitsFile, api.New)

	r = r.withHost(false, "compose=true")
	_, importErr := r.Import(t.Context(), "a", []byte("13"))
	_, pushErr := r.Push(t.Context(), digits(t, belowTen))
	for _, err := range []error{importErr, pushErr} {
		if err == nil || !strings.HasSuffix(err.Error(), cure) {
			t.Errorf("got %v, want it to end in the cure", err)
		}
	}
	solvers := packageOf(t, map[string]string{plugin.ManifestName: "name: tour\nsolvers: [{name: mine, command: cat}]"})
	if warnings := r.push(solvers, api.New).Warnings; len(warnings) != 1 || !strings.HasSuffix(warnings[0], cure) {
		t.Errorf("a push of solvers warns of %q", warnings)
	}
}
