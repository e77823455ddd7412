package farm

import (
	"os"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv"
)

func TestMain(m *testing.M) {
	testenv.RunIfRogue()
	os.Exit(testenv.RunWithOwnState(m))
}
