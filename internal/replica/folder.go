package replica

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/store"
)

// A Place is where a store is: the address of a Redis database, or Embedded.
type Place string

// Embedded is the bbolt file in the data folder.
const Embedded Place = ""

// A Folder has a replica of each farm that has run on one data folder.
type Folder struct {
	Path   string
	Schema Schema
	Log    *slog.Logger
	// Visiting marks a command that only asks the farm, and does not run it.
	Visiting bool
}

const fileEnding = ".db"

// A placeRecord says where a replica's store was when it was last opened.
type placeRecord struct {
	Place  Place     `cbor:"place"`
	Opened time.Time `cbor:"opened"`
	// Ran is when it was last opened other than for a visit.
	Ran time.Time `cbor:"ran"`
	// Resetting means that Reset has made the replica, and its store is not emptied yet.
	Resetting bool `cbor:"resetting,omitempty"`
}

// A listing is an open replica, and what it says of itself.
type listing struct {
	*file
	placeRecord
	farm   string
	former formerFarms
	// mustErase means that the store still has the farm that Reset has replaced.
	mustErase bool
	// notice tells of a farm that ran here before, and that the store no longer has.
	notice string
}

// Places lists the places of the folder's farms, the latest to have run first.
func (f Folder) Places(ctx context.Context) ([]Place, error) {
	all, err := f.openAll(ctx)
	slices.SortStableFunc(all, func(a, b listing) int { return b.Ran.Compare(a.Ran) })
	var places []Place
	for _, l := range all {
		places = append(places, l.Place)
	}
	return places, errors.Join(err, closeAll(all))
}

// openAll puts the latest first. Its result must be closed even after an error.
func (f Folder) openAll(ctx context.Context) (all []listing, err error) {
	entries, err := os.ReadDir(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != fileEnding {
			continue
		}
		path := filepath.Join(f.Path, entry.Name())
		bolt, err := store.OpenBolt(path)
		if damaged, ok := errors.AsType[*store.DamagedError](err); ok {
			aside, err := damaged.SetAside()
			if err != nil {
				return all, err
			}
			f.Log.Warn("the store's private copy is damaged, and was moved away", "file", aside)
			continue
		}
		if err != nil {
			return all, err
		}
		l, err := f.describe(ctx, newFile(path, tablesOf(f.Schema), bolt))
		all = append(all, l)
		if err != nil {
			return all, err
		}
	}
	slices.SortFunc(all, func(a, b listing) int { return b.Opened.Compare(a.Opened) })
	return all, nil
}

func (f Folder) describe(ctx context.Context, replica *file) (l listing, err error) {
	l.file = replica
	if l.placeRecord, err = read[placeRecord](ctx, replica, placeKey); err != nil {
		return l, err
	}
	if l.former, err = read[formerFarms](ctx, replica, formerKey); err != nil {
		return l, err
	}
	l.farm, err = FarmID(ctx, f.Schema, replica)
	return l, err
}

func closeAll(all []listing) (err error) {
	for _, l := range all {
		err = errors.Join(err, l.close())
	}
	return err
}

// openFor returns the replica for a store at a place. If there is none, the
// result is a new one, which is not on disk yet.
func (f Folder) openFor(ctx context.Context, place Place, primary store.Reader) (listing, error) {
	farm, err := FarmID(ctx, f.Schema, primary)
	if err != nil {
		return listing{}, err
	}
	all, err := f.openAll(ctx)
	if err != nil {
		return listing{}, errors.Join(err, closeAll(all))
	}
	// A Redis may change its address. A backup may give a Redis the embedded farm's ID.
	sameKind := func(l listing) bool { return (l.Place == Embedded) == (place == Embedded) }
	chosen := slices.IndexFunc(all, func(l listing) bool { return farm != "" && l.farm == farm && sameKind(l) })
	latest := slices.IndexFunc(all, func(l listing) bool { return l.Place == place })
	if latest >= 0 {
		if all[latest].mustErase, err = all[latest].replaces(ctx, farm, primary); err != nil {
			return listing{}, errors.Join(err, closeAll(all))
		}
		if farm == "" || all[latest].farm == "" || all[latest].mustErase {
			chosen = latest
		}
	}
	result := listing{file: f.newFile()}
	earlier := latest
	if chosen >= 0 {
		result = all[chosen]
	} else if latest < 0 {
		earlier = slices.IndexFunc(all, sameKind)
	}
	if earlier >= 0 && earlier != chosen && all[earlier].farm != farm {
		result.notice = fmt.Sprintf("this is not the farm that last used this data folder; all of that farm, %s, is still in %s, and docs/losses.md says how to restore it", all[earlier].farm, filepath.Join(filepath.Base(f.Path), filepath.Base(all[earlier].path)))
	}
	if chosen < 0 || chosen != latest || !f.Visiting || result.Resetting {
		result.hold(f.placeChange(place, result.Ran))
	}
	if chosen >= 0 {
		all = slices.Delete(all, chosen, chosen+1)
	}
	return result, closeAll(all)
}

func (f Folder) newFile() *file {
	return newFile(filepath.Join(f.Path, strings.ToLower(rand.Text()[:8])+fileEnding), tablesOf(f.Schema), nil)
}

func (f Folder) placeChange(place Place, ran time.Time) store.Change {
	record := placeRecord{Place: place, Opened: time.Now(), Ran: ran}
	if !f.Visiting {
		record.Ran = record.Opened
	}
	return placeKey.set(codec.Encode(format, record))
}

// MovedTo returns the Redis on which the embedded farm has run since it last ran here. It is Embedded if there is none.
func (f Folder) MovedTo(ctx context.Context) (Place, error) {
	all, err := f.openAll(ctx)
	place := Embedded
	if i := slices.IndexFunc(all, func(l listing) bool { return l.Place == Embedded }); i >= 0 {
		twins := slices.DeleteFunc(slices.Clone(all), func(l listing) bool { return l.farm != all[i].farm })
		place = slices.MaxFunc(twins, func(a, b listing) int { return a.Ran.Compare(b.Ran) }).Place
	}
	return place, errors.Join(err, closeAll(all))
}
