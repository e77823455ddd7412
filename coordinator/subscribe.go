package coordinator

import (
	"slices"
	"sync"
)

// subscribers are those outside the coordinator who follow its changes.
type subscribers struct {
	mu  sync.Mutex
	all []*func(fullName string)
}

// Subscribe has notify called with GAME/NAME after each change of a problem's file
// or answers, and with "" after a push, revocation or restore. notify must not block.
func (c *Coordinator) Subscribe(notify func(fullName string)) (stop func()) {
	s := &c.subscribers
	s.mu.Lock()
	defer s.mu.Unlock()
	s.all = append(s.all, &notify)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.all = slices.DeleteFunc(s.all, func(other *func(string)) bool { return other == &notify })
	}
}

func (s *subscribers) notify(fullName string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, notify := range s.all {
		(*notify)(fullName)
	}
}

// gamesChanged follows a push, revocation or restored game, which may change any answer, and which files are problems.
func (c *Coordinator) gamesChanged() {
	c.reports.ForgetTimelines()
	c.subscribers.notify("")
}
