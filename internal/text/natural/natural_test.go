package natural_test

import (
	"cmp"
	"testing"

	"github.com/evofarm/evofarm/internal/text/natural"
)

func TestCompare(t *testing.T) {
	inOrder := []string{"", "9", "10", "a01", "a1", "a2", "a10", "B1", "c"}
	for i, a := range inOrder {
		for j, b := range inOrder {
			if got, want := natural.Compare(a, b), cmp.Compare(i, j); got != want {
				t.Errorf("Compare(%q, %q) = %d, want %d", a, b, got, want)
			}
		}
	}
}
