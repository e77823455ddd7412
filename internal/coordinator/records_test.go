package coordinator

import (
	"testing"

	"github.com/evofarm/evofarm/games"
)

func TestARevisionsIDDoesNotDependOnTheRelease(t *testing.T) {
	source := sourceRecord{File: games.File{Data: []byte("map")}, Options: games.Options{"b": nil, "a": {"ei!", "\u00e9"}}, Rules: 2}
	want := hashOf([]byte(`2 map["a":["ei!" "\u00e9"] "b":[]]` + "\nmap"))[:12]
	if got := source.revisionID(); got != want {
		t.Errorf("the ID is %s, want %s", got, want)
	}
}
