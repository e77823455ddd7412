package records

import (
	"testing"

	"github.com/evofarm/evofarm/games"
)

func TestARevisionsIDDoesNotDependOnTheRelease(t *testing.T) {
	source := Source{File: games.File{Data: []byte("map")}, Options: games.Options{"b": nil, "a": {"ei!", "\u00e9"}}, Rules: 2}
	want := Hash([]byte(`2 map["a":["ei!" "\u00e9"] "b":[]]` + "\nmap"))[:12]
	if got := source.RevisionID(); got != want {
		t.Errorf("the ID is %s, want %s", got, want)
	}
}
