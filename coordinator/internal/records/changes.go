package records

import (
	"context"
	"time"

	"github.com/evofarm/evofarm/configs"
)

const changesKey = "changes"

// A ChangeLog has the latest changes of a farm's settings. It is safe to lose.
type ChangeLog struct {
	// Changes are oldest first.
	Changes []SettingsChange `cbor:"Changes"`
	// Given has the settings after the last, with which those of the next start are compared.
	Given []configs.GivenValue `cbor:"Given"`
}

// A SettingsChange is the values that changed at one moment.
type SettingsChange struct {
	At          time.Time            `cbor:"At"`
	By          string               `cbor:"By"`
	Differences []configs.Difference `cbor:"Differences"`
	// More counts the differences that are left out.
	More int `cbor:"More,omitempty"`
}

// ChangeLog returns ErrNotFound if the farm has never run.
func (s Store) ChangeLog(ctx context.Context) (ChangeLog, error) {
	return read[ChangeLog](ctx, s, FarmTable, changesKey)
}

// PutChangeLog stores the latest changes of settings.
func PutChangeLog(log ChangeLog) Change { return put(FarmTable, changesKey, log) }
