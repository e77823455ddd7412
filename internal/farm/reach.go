package farm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/gofrs/flock"

	"github.com/evofarm/evofarm/coordinator"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/web"
)

// A Connection is the farm that a command talks to, running or not.
type Connection struct {
	web.Service
	// Place says where it is, as in "running at http://127.0.0.1:7170".
	Place   string
	Running bool
	Close   func() error
	// stopped is nil if the farm is running.
	stopped *Farm
}

func (f *Farm) connection(place string) Connection {
	return Connection{Service: f.Coordinator, Place: "stopped, in " + place, Close: f.Close, stopped: f}
}

// Intent says how much Reach may assume.
type Intent struct {
	// DataChosen means that the user named the data folder, and so means its farm.
	DataChosen bool
	// Create allows a new farm in the data folder if there is no other.
	Create bool
	// Running makes a stopped farm ErrNotRunning.
	Running bool
	// RedisFlag and DataFlag say that these were named on the command line itself.
	RedisFlag, DataFlag bool
	// BackupOrRestore marks a backup or restore, for which --data alone means the embedded store.
	BackupOrRestore bool
	// ID, unless it is empty, becomes that of a stopped farm that has no problems.
	ID string
}

// ErrNotRunning means that a command needs a running farm, and found none.
var ErrNotRunning = errors.New("no farm is running")

// ErrNoFarm means that there is none to reach, running or stopped.
var ErrNoFarm = errors.New("there is no farm")

// Reach finds the farm at the config's address, or else that in its Redis, or else
// that of the data folder, or else one that runs at the default address.
func Reach(ctx context.Context, options Options, intent Intent) (connection Connection, err error) {
	if err := options.ResolveToken(ctx, ReadToken); err != nil {
		return Connection{}, err
	}
	switch onRedis, ambiguous := options.meansRedis(ctx, intent); {
	case ambiguous != nil:
		return Connection{}, ambiguous
	case onRedis:
		connection, err = options.reachRedis(ctx, intent)
	default:
		connection, err = reachWithoutRedis(ctx, options, intent)
	}
	if stopped, here := connection.Service.(*coordinator.Coordinator); here && intent.ID != "" {
		if err := stopped.TakeID(ctx, intent.ID); err != nil {
			return Connection{}, errors.Join(err, connection.Close())
		}
	}
	return connection, err
}

func reachWithoutRedis(ctx context.Context, options Options, intent Intent) (Connection, error) {
	config := options.Config
	if config.Farm != "" {
		client, err := options.dial(ctx, config.Farm)
		if err != nil {
			return Connection{}, err
		}
		return remote(client), nil
	}
	switch client, err := options.dialOwn(ctx); {
	case err != nil:
		return Connection{}, err
	case client != nil:
		return remote(client), nil
	}
	stopped := options.HasStore(ctx)

	if !intent.DataChosen {
		listen := cmp.Or(config.Listen, DefaultListen)
		switch client, err := options.dialUnnamed(ctx, listen); {
		case stopped && (err == nil || errors.Is(err, web.ErrRefused)):
			return Connection{}, fmt.Errorf("%w: there is a stopped farm in %s and a running one at %s; choose with --data %[2]s or --farm http://%[3]s",
				ErrSettings, config.Data, listen)
		case err == nil:
			return remote(client), nil
		case errors.Is(err, web.ErrRefused):
			return Connection{}, fmt.Errorf("%s: %w", listen, err)
		}
	}
	if intent.Running {
		return Connection{}, ErrNotRunning
	}
	if err := options.checkNotOnRedis(ctx, intent); err != nil {
		return Connection{}, err
	}
	if !stopped && !intent.Create {
		return Connection{}, fmt.Errorf("%w in %s; start one with solve or coordinator, or name one with --farm or --data", ErrNoFarm, config.Data)
	}

	f, err := Open(ctx, options.withoutSearch())
	if errors.Is(err, store.ErrInUse) {
		// Another process has just started this farm.
		if client, _ := options.dialOwn(ctx); client != nil {
			return remote(client), nil
		}
	}
	if err != nil {
		return Connection{}, err
	}
	return f.connection(config.Data), nil
}

func remote(client *web.Client) Connection {
	return Connection{Service: client, Place: "running at " + client.URL(), Running: true, Close: func() error { return nil }}
}

// dialOwn returns the farm that runs on the data folder, nil if there is none,
// and an error if it hangs. After a crash the folder's address is stale, and
// another farm may have its port.
func (o Options) dialOwn(ctx context.Context) (*web.Client, error) {
	own, recorded := o.ownAddress()
	if own.Format > addressFormat {
		return nil, fmt.Errorf("%s has format %d, and was %w; this one reads format %d, so upgrade it",
			o.path(addressFile), own.Format, codec.ErrNewer, addressFormat)
	}
	// A copy of a running farm's folder has its address too, but not its lock.
	if !recorded || o.dataIsFree() {
		return nil, nil
	}
	client, err := web.Dial(ctx, own.pinned(own.URL), own.Token)
	switch {
	case err == nil && client.ID() == own.Farm:
		return client, nil
	case errors.Is(err, web.ErrSilent) && o.dataInUse():
		return nil, fmt.Errorf("%s is in use, but %w", o.Config.Data, err)
	}
	return nil, nil
}

func (o Options) ownAddress() (own address, recorded bool) {
	content, err := os.ReadFile(o.path(addressFile))
	recorded = err == nil && json.Unmarshal(content, &own) == nil
	return own, recorded
}

// If the lock cannot be tried, neither dataInUse nor dataIsFree is true.
func (o Options) dataInUse() bool {
	free, err := o.tryDataLock()
	return err == nil && !free
}

func (o Options) dataIsFree() bool {
	free, _ := o.tryDataLock() // It is false after an error.
	return free
}

func (o Options) tryDataLock() (free bool, err error) {
	lock := flock.New(o.path(lockFile))
	defer func() { _ = lock.Close() }()
	return lock.TryRLock()
}
