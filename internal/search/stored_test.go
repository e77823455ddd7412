package search

import (
	"testing"

	"github.com/fxamacker/cbor/v2"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/search/tuner"
)

func TestTheTunersStoredNamesNeverChange(t *testing.T) {
	const (
		start    = `"Line": {"Number": 0, "Founder": 0, "Start": null}`
		evidence = `{"Slope": null, "Pairs": 0.0, "Bend": null, "Contrasts": 0.0, "Squares": 0.0}`
		state    = `{` + start + `, "Population": {"Mean": null, "Spread": null, "Average": null, "Origin": null, ` +
			`"Generation": 0, "Heard": 0.0, "Pending": ` + evidence + `}}`
		results = `{` + start + `, "BredAt": 0.0, "Evidence": ` + evidence + `}`
	)
	for want, encoded := range map[string][]byte{
		state:   codec.Encode(tuneFormat, tunerState{Population: &tuner.Population{}}),
		results: codec.Encode(tuneFormat, tunerResults{}),
	} {
		if got, err := cbor.Diagnose(encoded[1:]); got != want {
			t.Errorf("got %s, %v\nwant %s", got, err, want)
		}
	}
}
