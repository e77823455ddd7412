package worker

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/evofarm/evofarm/internal/wire"
)

// ErrNotWritten means that an outbox was closed with claims that its folder could not take.
var ErrNotWritten = errors.New("not every best answer could be written to the worker's outbox folder")

// spareFolder is where the claims go that the outbox's own disk cannot take.
// It is among the user's own files, so what is found there can be trusted.
func (o *Outbox) spareFolder() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	root, err := filepath.Abs(filepath.Dir(o.folder))
	if err != nil {
		return "", err
	}
	digest := sha256.Sum256([]byte(root))
	return filepath.Join(cache, "evofarm", "unsent", fmt.Sprintf("%x", digest[:8])), nil
}

// temporaryFolder is the last resort. Others may write beside it, so no worker looks there by itself.
func temporaryFolder() (string, error) { return os.MkdirTemp("", "evofarm-unsent-") }

// takeBackSpare adopts what an earlier worker with this data folder left in the spare folder.
func (o *Outbox) takeBackSpare() {
	folder, err := o.spareFolder()
	if err != nil {
		return
	}
	files, _ := os.ReadDir(folder) // Usually there is no such folder.
	for _, file := range files {
		path := filepath.Join(folder, file.Name())
		if filepath.Ext(path) != claimEnding {
			continue
		}
		if err := o.adopt(path); err != nil {
			o.log.Warn(unreadableWarning, "file", path, "error", err)
		}
	}
}

// saveAnywhere leaves no claim in memory only, if any folder works.
func (o *Outbox) saveAnywhere() error {
	cause := o.writeAll()
	if _, inMemory := o.count(); inMemory == 0 {
		return nil
	}
	report := []error{fmt.Errorf("%w: %w", ErrNotWritten, cause)}
	if folder, saved := o.saveIn(o.spareFolder); saved > 0 {
		report = append(report, fmt.Errorf("saved %s in %s instead; the next start with the same --data takes back what is there",
			plural.Of(saved, "answer"), folder))
	}
	if folder, saved := o.saveIn(temporaryFolder); saved > 0 {
		report = append(report, fmt.Errorf("saved %s in %s instead; make room, move the files from there into %s, and start again",
			plural.Of(saved, "answer"), folder, o.folder))
	}
	if _, inMemory := o.count(); inMemory > 0 {
		report = append(report, fmt.Errorf("no other folder could take %s for the outbox", plural.Of(inMemory, "answer")))
	}
	return errors.Join(report...)
}

// saveIn writes the claims that are in memory only to another folder, and counts those that it took.
func (o *Outbox) saveIn(choose func() (string, error)) (folder string, saved int) {
	if _, inMemory := o.count(); inMemory == 0 {
		return "", 0
	}
	folder, err := choose()
	if err != nil || os.MkdirAll(folder, 0o700) != nil {
		return "", 0
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, held := range o.sorted() {
		path := filepath.Join(folder, held.name+claimEnding)
		if held.inMemoryOnly() && held.writeTo(path) == nil {
			held.otherFile = path
			saved++
		}
	}
	return folder, saved
}

// Unsettled returns the claims that no farm has settled, the highest first.
func (o *Outbox) Unsettled() []wire.Claim {
	o.mu.Lock()
	defer o.mu.Unlock()
	var claims []wire.Claim
	for _, held := range o.sorted() {
		if held.receipt != nil {
			continue
		}
		if stored, err := o.load(held); err == nil {
			claims = append(claims, stored.claim())
		}
	}
	return claims
}
