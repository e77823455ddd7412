package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// stopTime is how long a command may take to stop.
const stopTime = 2 * time.Second

// UntilSignal returns a context that ends at SIGINT, SIGTERM or SIGHUP. Further
// signals are ignored for stopTime, since timeout(1) and other wrappers send each
// one twice. After that, another ends the process at once.
func UntilSignal() context.Context {
	ctx, release := signal.NotifyContext(context.Background(), stopSignals()...)
	context.AfterFunc(ctx, func() { time.AfterFunc(stopTime, release) })
	return ctx
}

func stopSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Under nohup(1), SIGHUP must stay ignored.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

// interrupted reports whether err only says that ctx has ended.
func interrupted(ctx context.Context, err error) bool {
	return ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx)))
}
