package worker

import (
	"fmt"
	"sync/atomic"
)

// A condition is the latest outcome of something that is tried again and again,
// so that only a change need be logged. It may be used concurrently.
type condition struct{ latest atomic.Pointer[string] }

// changesTo notes an outcome, and reports whether it is the first or differs
// from the one before.
func (c *condition) changesTo(outcome error) bool {
	now := fmt.Sprint(outcome)
	before := c.latest.Swap(&now)
	return before == nil || *before != now
}
