package worker

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// runFolders are where solvers run. Those of the latest failures stay, so that they can be reproduced.
type runFolders struct {
	// root is within the outbox's folder, which no other worker uses.
	root string

	mu    sync.Mutex
	inUse map[string]bool
}

const (
	keptFailures = 16
	failureMark  = ".failed"
)

func newRunFolders(outbox *Outbox) *runFolders {
	r := &runFolders{root: filepath.Join(outbox.folder, "runs"), inUse: map[string]bool{}}
	if absolute, err := filepath.Abs(r.root); err == nil {
		r.root = absolute
	}
	r.tidy()
	return r
}

func (r *runFolders) enter(solver string) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := os.MkdirAll(r.root, 0o700); err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp(r.root, solver+"-")
	if err == nil {
		r.inUse[folder] = true
	}
	return folder, err
}

func (r *runFolders) leave(folder string, failed bool) {
	if failed {
		_ = os.WriteFile(folder+failureMark, nil, 0o600) // Unmarked, it only goes sooner.
	} else {
		_ = os.RemoveAll(folder) // What is left goes in a later tidy.
	}
	r.mu.Lock()
	delete(r.inUse, folder)
	r.mu.Unlock()
	if failed {
		r.tidy()
	}
}

// tidy removes the older failures, and what a killed worker has left.
func (r *runFolders) tidy() {
	r.mu.Lock()
	defer r.mu.Unlock()
	entries, _ := os.ReadDir(r.root)
	var marks []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(info.Name(), failureMark) {
			marks = append(marks, info)
		}
	}
	slices.SortFunc(marks, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	marks = marks[:min(len(marks), keptFailures)]
	for _, entry := range entries {
		name := strings.TrimSuffix(entry.Name(), failureMark)
		kept := slices.ContainsFunc(marks, func(mark os.FileInfo) bool { return mark.Name() == name+failureMark })
		if !kept && !r.inUse[filepath.Join(r.root, name)] {
			_ = os.RemoveAll(filepath.Join(r.root, entry.Name()))
		}
	}
}
