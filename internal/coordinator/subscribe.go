package coordinator

import "sync"

// subscribers holds the functions that Subscribe was given.
type subscribers struct {
	mu  sync.Mutex
	all map[*func(string)]bool
}

func (s *subscribers) notify(fullName string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for notify := range s.all {
		(*notify)(fullName)
	}
}

// Subscribe calls notify with GAME/NAME after every change of a problem's file or
// best, and with "" after a push, revocation or restore. notify must not block.
func (c *Coordinator) Subscribe(notify func(fullName string)) (stop func()) {
	s := &c.subscribers
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.all == nil {
		s.all = map[*func(string)]bool{}
	}
	s.all[&notify] = true
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.all, &notify)
	}
}

// Problem describes one problem, as Status does.
func (c *Coordinator) Problem(fullName string) (ProblemStatus, error) {
	f, err := c.lookUp(fullName)
	if err != nil {
		return ProblemStatus{}, err
	}
	return c.statusOf(f), nil
}

// Stalled says why no job can run, and is empty if one can.
func (c *Coordinator) Stalled() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.workers) == 0 {
		return "no worker is connected"
	}
	return ""
}
