package replica

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/text/plural"
)

// A Repair tells of one time that the store had lost data.
type Repair struct {
	At time.Time `cbor:"at" json:"at"`
	// What has no path, address or problem's name, since /healthz shows it to anyone.
	What string `cbor:"what" json:"what"`
}

const (
	maxRepairs = 8
	// repairLife is long enough for a team to see in the morning what happened at night.
	repairLife = 24 * time.Hour
)

// Repairs lists those of the last day, the latest last.
func (s *Store) Repairs() []Repair {
	return slices.DeleteFunc(slices.Clone(*s.repairs.Load()), func(r Repair) bool { return time.Since(r.At) > repairLife })
}

// noteRepair reads the stored repairs, and adds one unless what is empty.
func (s *Store) noteRepair(ctx context.Context, replica *file, what string) error {
	repairs, err := read[[]Repair](ctx, replica, repairsKey)
	if err != nil {
		return err
	}
	if what != "" {
		s.folder.Log.Warn(what)
		repairs = append(repairs[max(0, len(repairs)+1-maxRepairs):], Repair{At: time.Now().UTC().Truncate(time.Second), What: what})
		changes := []store.Change{repairsKey.set(codec.Encode(format, repairs))}
		replica.hold(slices.Concat(changes, s.stampsFor(changes))...)
		s.behind[repairsKey] = true
	}
	s.repairs.Store(&repairs)
	return nil
}

// describe returns "" if the store had lost nothing that a user would miss.
func (m *merge) describe(found outcome, damage string) string {
	lost := slices.DeleteFunc(slices.Clone(found.lost), func(key Key) bool { return key == m.schema.IDKey() })
	if len(lost)+len(found.gone) == 0 && !m.withheld {
		return ""
	}
	cause := "had gone back in time, or lost a table"
	switch {
	case damage != "":
		cause = damage
	case len(m.store.records)+len(m.store.values) == 0:
		cause = "was empty or missing"
	}
	text := "the store " + cause
	if len(lost) > 0 {
		text += "; the farm's private copy has put back " + m.count(lost)
	}
	if len(found.gone) > 0 {
		text += "; no copy here has " + m.count(slices.Collect(maps.Keys(found.gone))) + ", so add, push or import again what is missing"
	}
	if m.withheld {
		text += "; pushed games were not put back, because other users may write to the data folder, so push them again"
	}
	return text
}

func (m *merge) count(keys []Key) string {
	counts := map[store.Table]int{}
	for _, key := range keys {
		counts[key.Table]++
	}
	var parts []string
	for _, table := range slices.Backward(m.tables) {
		if counts[table.Name] > 0 && table.Noun != "" {
			parts = append(parts, plural.Of(counts[table.Name], table.Noun))
		}
	}
	if len(parts) == 0 {
		return "what was missing"
	}
	return strings.Join(parts, ", ")
}
