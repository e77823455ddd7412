//go:build unix

package bot

import (
	"testing"
	"time"
)

func TestALateProgramIsKilledAtOnce(t *testing.T) {
	b, err := Start([]string{"sleep", "600"}, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	if _, err := b.Receive(t.Context(), time.Millisecond); err == nil {
		t.Fatal("it has answered")
	}
	select {
	case <-b.process.Done():
	default:
		t.Error("it is still running")
	}
}
