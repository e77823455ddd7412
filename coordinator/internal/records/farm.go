package records

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/evofarm/evofarm/configs"
)

const (
	idKey         = "id"
	amendmentsKey = "amendments"
)

// A Farm is a farm's identity.
type Farm struct {
	ID string `cbor:"ID"`
	// Restored has the IDs of the other farms whose backups were restored into this one.
	Restored []string `cbor:"Restored,omitempty"`
}

// NewFarm returns a farm with a fresh ID.
func NewFarm() Farm { return Farm{ID: strings.ToLower(rand.Text()[:8])} }

// Farm returns ErrNotFound if the store has no farm yet.
func (s Store) Farm(ctx context.Context) (Farm, error) { return read[Farm](ctx, s, FarmTable, idKey) }

// PutFarm stores a farm's identity.
func PutFarm(farm Farm) Change { return put(FarmTable, idKey, farm) }

// Amendments reads the values from config set.
func (s Store) Amendments(ctx context.Context) ([]configs.Amendment, error) {
	return readOrZero[[]configs.Amendment](ctx, s, FarmTable, amendmentsKey)
}

// PutAmendments stores the values from config set.
func PutAmendments(all []configs.Amendment) Change { return put(FarmTable, amendmentsKey, all) }
