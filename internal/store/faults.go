package store

import (
	"cmp"
	"errors"
	"sync"
	"syscall"
	"time"
)

// faults remembers why a store cannot be written to.
type faults struct {
	mu sync.Mutex
	// general is disproved by any success. ofWrites, such as that Redis is full,
	// leaves renewals unharmed, and so is disproved only by a write.
	general, ofWrites error
	// ofDisk is the last write error that was the disk's, and diskFailed is its time.
	ofDisk     error
	diskFailed time.Time
}

// diskFaultLife keeps the small writes, for which a full disk still has room, from hiding the fault.
const diskFaultLife = 3 * time.Second

func (f *faults) noteWrite(err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, ofDisk := errors.AsType[syscall.Errno](err); ofDisk {
		f.diskFailed = time.Now()
		f.ofDisk = err
	}
	if failure, ok := errors.AsType[*redisError](err); ok && failure.passing && !failure.full {
		f.general = err
	} else {
		f.general = nil
		f.ofWrites = err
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
	if time.Since(f.diskFailed) < diskFaultLife {
		return f.ofDisk
	}
	return cmp.Or(f.general, f.ofWrites)
}
