package store

import (
	"cmp"
	"errors"
	"sync"
)

// faults remembers why a store cannot be written to.
type faults struct {
	mu sync.Mutex
	// general is disproved by any success. ofWrites, such as that Redis is full,
	// leaves renewals unharmed, and so is disproved only by a write.
	general, ofWrites error
}

func (f *faults) noteWrite(err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if failure, ok := errors.AsType[*redisError](err); ok && failure.passing && !failure.full {
		f.general = err
	} else {
		f.general, f.ofWrites = nil, err
	}
}

func (f *faults) noteRenewal(err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.general = err
}

func (f *faults) latest() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return cmp.Or(f.general, f.ofWrites)
}
