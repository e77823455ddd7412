package worker

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/files/atomicfile"
)

// The caller of each method in this file holds Outbox.mu.

// path is that of the file with a claim's answer.
func (o *Outbox) path(held *heldClaim) string {
	if held.receipt != nil {
		return filepath.Join(o.folder, held.name+bestEnding)
	}
	return filepath.Join(o.folder, held.name+claimEnding)
}

func receiptPath(path string) string {
	return strings.TrimSuffix(path, filepath.Ext(path)) + receiptEnding
}

func readFile[T storedClaim | storedReceipt](path string) (T, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return *new(T), err
	}
	return codec.Decode[T](outboxFormat, data)
}

// load returns a claim with its answer.
func (o *Outbox) load(held *heldClaim) (storedClaim, error) {
	if held.written && held.answer == nil {
		return readFile[storedClaim](o.path(held))
	}
	stored := held.storedClaim
	stored.Answer = held.answer
	return stored, nil
}

// writeTo writes a claim that has its answer in memory.
func (h *heldClaim) writeTo(path string) error {
	stored := h.storedClaim
	stored.Answer = h.answer
	return atomicfile.Write(path, codec.Encode(outboxFormat, stored), 0o644)
}

// write puts a claim into the outbox's folder, which it makes again if someone has deleted it.
func (o *Outbox) write(held *heldClaim) error {
	if err := os.MkdirAll(o.folder, 0o755); err != nil {
		return err
	}
	if err := held.writeTo(o.path(held)); err != nil {
		return err
	}
	held.written = true
	held.removeOtherFile()
	o.writeReceipt(held)
	return nil
}

// writeReceipt needs no sync and no check: a best without a readable receipt is only offered once more.
func (o *Outbox) writeReceipt(held *heldClaim) {
	if held.receipt != nil && held.written {
		_ = os.WriteFile(receiptPath(o.path(held)), codec.Encode(outboxFormat, held.receipt), 0o644)
		held.answer = nil
	}
}

// markAcknowledged gives a claim's file the ending of a best. The answer is on
// disk under one name or the other, so the rename needs no sync.
func (o *Outbox) markAcknowledged(held *heldClaim, receipt *storedReceipt, answer []byte) {
	before := o.path(held)
	held.receipt = receipt
	if held.written && os.Rename(before, o.path(held)) != nil {
		held.written = false
		held.answer = answer
		held.otherFile = before
	}
	o.writeReceipt(held)
}

func (o *Outbox) removeFiles(held *heldClaim) {
	held.removeOtherFile()
	if held.written {
		removeWithReceipt(o.path(held))
	}
}

func (h *heldClaim) removeOtherFile() {
	if h.otherFile != "" {
		removeWithReceipt(h.otherFile)
		h.otherFile = ""
	}
}

// removeWithReceipt reports no error: a file that stays is only offered once more.
func removeWithReceipt(path string) {
	_ = os.Remove(path)
	if filepath.Ext(path) == bestEnding {
		_ = os.Remove(receiptPath(path))
	}
}
