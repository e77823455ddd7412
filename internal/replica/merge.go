package replica

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/store"
)

// A side is the store or the replica, as a merge finds it.
type side struct {
	store.Reader
	records map[Key][]byte
	// values has the keys of the immutable tables.
	values map[Key]bool
}

func (s side) has(key Key) bool { return s.records[key] != nil || s.values[key] }

func readSide(ctx context.Context, tables tables, from store.Reader) (side, error) {
	s := side{Reader: from, records: map[Key][]byte{}, values: map[Key]bool{}}
	for _, table := range tables {
		if table.Immutable {
			names, err := from.Keys(ctx, table.Name)
			if err != nil {
				return s, err
			}
			for _, name := range names {
				s.values[Key{table.Name, name}] = true
			}
			continue
		}
		records, err := from.All(ctx, table.Name)
		if err != nil {
			return s, err
		}
		for name, record := range records {
			s.records[Key{table.Name, name}] = record
		}
	}
	return s, nil
}

// A merge is what a store and its replica have together.
type merge struct {
	schema         Schema
	tables         tables
	store, replica side
	records        map[Key][]byte
	// stamps are those of the records on which the two sides differ.
	stamps map[Key]int64
	// needed has the values that a merged record refers to. obsolete has those
	// that only a superseded version of a record refers to.
	needed, obsolete map[Key]bool
	// withheld is true if the replica has programs that were not taken.
	withheld bool
}

// newMerge returns nil if the two sides are the same.
func newMerge(ctx context.Context, schema Schema, primary store.Reader, replica *file) (m *merge, err error) {
	m = &merge{schema: schema, tables: replica.tables, stamps: map[Key]int64{}}
	if m.store, err = readSide(ctx, m.tables, primary); err != nil {
		return nil, err
	}
	if m.replica, err = readSide(ctx, m.tables, replica); err != nil {
		return nil, err
	}
	if maps.EqualFunc(m.store.records, m.replica.records, bytes.Equal) && maps.Equal(m.store.values, m.replica.values) {
		return nil, nil
	}
	m.records = maps.Clone(m.store.records)
	maps.Copy(m.records, m.replica.records)
	// A replica that is not on disk yet has only what this process gave it.
	private := replica.bolt == nil || isPrivate(replica.path)
	for _, key := range slices.SortedFunc(maps.Keys(m.records), m.tables.compare) {
		if !bytes.Equal(m.store.records[key], m.replica.records[key]) {
			if err := m.mergeRecord(ctx, key, private); err != nil {
				return nil, err
			}
		}
	}
	m.findObsolete()
	return m, nil
}

func (m *merge) mergeRecord(ctx context.Context, key Key, private bool) error {
	stored, storedStamp, err := m.version(ctx, m.store, key)
	if err != nil {
		return err
	}
	copied, copiedStamp, err := m.version(ctx, m.replica, key)
	if err != nil {
		return err
	}
	// An earlier release writes no stamps, so the store wins a tie.
	versions := Versions{Store: stored, Replica: copied}
	versions.ReplicaIsLater = stored == nil || copied != nil && copiedStamp > storedStamp
	if !private && copied != nil && versions.ReplicaIsLater {
		versions.Replica = m.schema.WithoutCode(key, copied, stored)
		m.withheld = m.withheld || !bytes.Equal(versions.Replica, copied)
	}
	later := stored
	if versions.ReplicaIsLater {
		later = copied
	}
	m.stamps[key] = max(storedStamp, copiedStamp)
	switch {
	case later == nil:
		// Nothing can mend it, and whoever reads it will say that it is damaged.
	case key.Table == notesTable:
		m.records[key] = later
	default:
		m.records[key] = m.schema.Merge(key, versions, m.records)
		if !bytes.Equal(m.records[key], later) {
			m.stamps[key] = nextStamp(m.stamps[key])
		}
	}
	return nil
}

func (m *merge) version(ctx context.Context, from side, key Key) (record []byte, stamp int64, err error) {
	if from.records[key] == nil {
		return nil, 0, nil
	}
	if record, err = sound(m.schema, key, from.records[key]); err != nil {
		return nil, 0, err
	}
	stamp, err = read[int64](ctx, from, stampKey(key))
	return record, stamp, err
}

// nextStamp is the time, unless another machine's clock was ahead of this one's.
func nextStamp(previous int64) int64 { return max(previous+1, time.Now().UnixNano()) }

func (m *merge) findObsolete() {
	m.needed = map[Key]bool{}
	m.obsolete = map[Key]bool{}
	// Backward, since a record that is obsolete itself needs nothing.
	for _, key := range slices.Backward(slices.SortedFunc(maps.Keys(m.records), m.tables.compare)) {
		if m.obsolete[key] && !m.needed[key] {
			m.records[key] = nil
		}
		for _, needed := range m.needs(key, m.records[key]) {
			m.needed[needed] = true
		}
		for _, version := range [][]byte{m.store.records[key], m.replica.records[key]} {
			if !bytes.Equal(version, m.records[key]) {
				for _, once := range m.needs(key, version) {
					m.obsolete[once] = true
				}
			}
		}
	}
	maps.DeleteFunc(m.obsolete, func(key Key, _ bool) bool { return m.needed[key] })
}

func (m *merge) needs(key Key, record []byte) []Key {
	if record == nil || key.Table == notesTable {
		return nil
	}
	return m.schema.Needs(key, record)
}

// recordsLost lists the records in which the store lacks something that the replica has.
func (m *merge) recordsLost() (lost []Key) {
	for key, record := range m.records {
		if record != nil && key.Table != notesTable && !bytes.Equal(record, m.store.records[key]) {
			lost = append(lost, key)
		}
	}
	return lost
}

// An outcome is what a merge has found and done.
type outcome struct {
	// behind has the keys that the store must take from the replica.
	behind []Key
	// lost has those of them that it once had.
	lost []Key
	// gone has the values that are needed, and on neither side.
	gone map[Key]bool
	// news is true if the store had anything that the replica lacked.
	news bool
}

// applyTo gives the replica all of the merge.
func (m *merge) applyTo(ctx context.Context, replica *file) (outcome, error) {
	o := outcome{lost: m.recordsLost(), gone: map[Key]bool{}}
	if err := m.copyValues(ctx, replica, &o); err != nil {
		return o, err
	}
	for key := range m.needed {
		if !m.tables.isRecord(key) && !m.store.has(key) && !m.replica.has(key) {
			o.gone[key] = true
		}
	}
	for key, record := range m.records {
		if slices.ContainsFunc(m.needs(key, record), func(needed Key) bool { return o.gone[needed] }) {
			record = m.schema.Without(key, record, o.gone)
		}
		if !bytes.Equal(record, m.replica.records[key]) {
			replica.hold(key.set(record), stampKey(key).set(codec.Encode(format, m.stamps[key])))
			o.news = true
		}
		if !bytes.Equal(record, m.store.records[key]) {
			o.behind = append(o.behind, key)
		}
	}
	for key := range m.obsolete {
		if m.replica.values[key] {
			replica.hold(key.set(nil))
		}
		if m.store.values[key] {
			o.behind = append(o.behind, key)
		}
	}
	replica.flush()
	return o, nil
}

func (m *merge) copyValues(ctx context.Context, replica *file, o *outcome) error {
	for key := range m.replica.values {
		if !m.store.values[key] && !m.obsolete[key] {
			o.behind = append(o.behind, key)
			if m.needed[key] {
				o.lost = append(o.lost, key)
			}
		}
	}
	held := 0
	for key := range m.store.values {
		if m.replica.values[key] || m.obsolete[key] {
			continue
		}
		value, err := getSound(ctx, m.schema, m.store, key)
		if err != nil {
			return err
		}
		if value == nil {
			// It is deleted from the store too, so that the next merge finds nothing to do.
			delete(m.store.values, key)
			o.behind = append(o.behind, key)
			continue
		}
		replica.hold(key.set(value))
		held += len(value)
		if held >= batchBytes {
			replica.flush()
			held = 0
		}
	}
	return nil
}
