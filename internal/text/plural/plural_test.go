package plural

import "testing"

func TestOnlyOneIsSingular(t *testing.T) {
	for count, want := range []string{"0 more moves", "1 more move", "2 more moves"} {
		if got := Of(count, "more move"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestANounInChTakesEs(t *testing.T) {
	if got := Of(1, "match") + ", " + Of(2, "match"); got != "1 match, 2 matches" {
		t.Errorf("got %q", got)
	}
}
