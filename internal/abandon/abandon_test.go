package abandon_test

import (
	"context"
	"errors"
	"io"
	"testing"

	"github.com/evofarm/evofarm/internal/abandon"
)

func TestCallReturnsTheResult(t *testing.T) {
	value, err := abandon.Call(t.Context(), func() (int, error) { return 7, io.EOF })
	if value != 7 || !errors.Is(err, io.EOF) {
		t.Errorf("got %d, %v", value, err)
	}
}

func TestRunLeavesBlockedWorkBehind(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := abandon.Run(ctx, func() error {
		cancel()
		<-t.Context().Done()
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
