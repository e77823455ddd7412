package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// leaseKey names the writer to those who wait. It expires unless it is
	// renewed, and only then may another take the store.
	leaseKey = keyPrefix + "lease"
	// writerKey is a hash that outlasts the lease, and decides whose writes go
	// through. So a lease that runs out while Redis is away deposes nobody.
	writerKey = keyPrefix + "writer"

	// LeaseTime is how long a Redis store stays in use after its writer has died.
	LeaseTime     = 5 * time.Second
	renewInterval = time.Second
	// renewTime leaves room for a second try, on a new connection, within the lease.
	renewTime = 2 * time.Second
	takeTime  = 3 * time.Second
	// releaseTime keeps a stop quick. A lease that is not released runs out.
	releaseTime = 300 * time.Millisecond
)

// The lease's scripts must work on a full Redis, or nobody could read it either.
var (
	takeScript = redis.NewScript(`#!lua flags=allow-oom` + tableSizes + `
local holder = redis.call('GET', KEYS[2])
local isOwn = ARGV[5] ~= '' and string.find(redis.call('HGET', KEYS[1], 'mark') or '', ARGV[5], 1, true) == 1
if holder and not isOwn and ARGV[5] ~= 'seize' then return holder end
redis.call('SET', KEYS[2], ARGV[2], 'PX', ARGV[3])
redis.call('DEL', KEYS[1])
redis.call('HSET', KEYS[1], 'mark', ARGV[1], 'epoch', 0, 'writes', 0, 'sizes', sizes())
return ''`)

	renewScript = redis.NewScript(`#!lua flags=allow-oom` + checkTenure + `
redis.call('SET', KEYS[2], ARGV[5], 'PX', ARGV[6])
return writes`)

	// Clearing the mark shuts out a renewal or a write that is still on its way.
	releaseScript = redis.NewScript(`#!lua flags=allow-oom
if redis.call('HGET', KEYS[1], 'mark') ~= ARGV[1] then return 0 end
redis.call('HSET', KEYS[1], 'mark', '')
return redis.call('DEL', KEYS[2])`)
)

// tableSizes defines sizes(), which counts the keys of each table that ARGV[4]
// names. Only the writer changes those counts, unless Redis evicts a table.
const tableSizes = `
local function sizes()
	local counts = ''
	for name in string.gmatch(ARGV[4], '%S+') do counts = counts .. ' ' .. redis.call('HLEN', name) end
	return counts
end`

// checkTenure begins every script that lease.run runs. Its arguments are the mark,
// the epoch, the count of writes that Redis has acknowledged, and the watched tables.
const checkTenure = tableSizes + `
local deposed, dataLost, outdated = -1, -2, -3
local mark, epoch, writes, known = unpack(redis.call('HMGET', KEYS[1], 'mark', 'epoch', 'writes', 'sizes'))
if not mark then return dataLost end
if mark ~= ARGV[1] then return deposed end
epoch, writes = tonumber(epoch), tonumber(writes)
if writes < tonumber(ARGV[3]) or known ~= sizes() then return dataLost end
if epoch < tonumber(ARGV[2]) then redis.call('HSET', KEYS[1], 'epoch', ARGV[2]) end`

// What such a script returns in place of the count of writes.
const (
	deposed  = -1
	dataLost = -2
	outdated = -3
)

var (
	errDataLost = &redisError{text: "Redis has lost data", passing: true}
	errOutdated = errors.New("the write's epoch is over")
)

// A lease is one opener's right to write.
//
// A write that got no reply may still be on its way, and would undo any later
// one. So each write carries an epoch, and such a doubt ends that epoch: Redis
// hears of the next before anything more is read or written.
type lease struct {
	link         redisLink
	mark, holder string
	// reopens means that the opener has an Owner.
	reopens bool
	// watched has the Redis keys of RedisOptions.Watched, with spaces between.
	watched      string
	faults       faults
	stopRenewing func()
	// tenure ends, with the reason, when the store is lost.
	tenure context.Context
	lose   context.CancelCauseFunc

	mu sync.Mutex
	// epoch is the current one, and heard the latest that Redis is known to have.
	epoch, heard int64
	// writes tells if Redis comes back from an older copy of its data.
	writes int64
}

// takeLease owns the link from then on, even if it fails.
func takeLease(ctx context.Context, link redisLink, options RedisOptions) (*lease, error) {
	l := &lease{link: link, mark: options.Owner + rand.Text(), holder: describeProcess()}
	l.reopens = options.Owner != ""
	for _, table := range options.Watched {
		l.watched += " " + keyPrefix + string(table)
	}
	// One argument serves for both, since Redis asks for a password only if a command has at most ten words.
	manner := options.Owner
	if options.Seize {
		manner = "seize"
	}
	ctx, cancel := context.WithTimeout(ctx, takeTime)
	defer cancel()
	rival, err := ask(ctx, link, func(client *redis.Client) (string, error) {
		return takeScript.Run(ctx, client, []string{writerKey, leaseKey}, l.mark, l.holder, LeaseTime.Milliseconds(), l.watched, manner).Text()
	})
	if err == nil && rival != "" {
		err = fmt.Errorf("%w: %s", ErrInUse, rival)
	}
	if err != nil {
		return nil, errors.Join(err, link.client.Close())
	}

	l.tenure, l.lose = context.WithCancelCause(context.Background())
	renewing, stop := context.WithCancel(l.tenure)
	l.stopRenewing = stop
	go l.renewRegularly(renewing)
	return l, nil
}

func describeProcess() string {
	host, err := os.Hostname()
	if err != nil {
		host = "an unnamed host"
	}
	return fmt.Sprintf("process %d on %s", os.Getpid(), host)
}

func (l *lease) renewRegularly(ctx context.Context) {
	for tick := time.Tick(renewInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			_ = l.renew(ctx) // Fault has the error.
		}
	}
}

func (l *lease) renew(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, renewTime)
	defer cancel()
	_, err := l.run(ctx, l.link, renewScript, []string{leaseKey}, l.holder, LeaseTime.Milliseconds())
	if !errors.Is(err, context.Canceled) {
		l.faults.noteRenewal(err)
	}
	return err
}

// run runs a script that begins with checkTenure, and returns the epoch that it was sent in.
func (l *lease) run(ctx context.Context, link redisLink, script *redis.Script, keys []string, args ...any) (epoch int64, err error) {
	l.mu.Lock()
	epoch = l.epoch
	args = append([]any{l.mark, l.epoch, l.writes, l.watched}, args...)
	l.mu.Unlock()
	if err := context.Cause(l.tenure); err != nil {
		return epoch, err
	}
	writes, err := ask(ctx, link, func(client *redis.Client) (int64, error) {
		return script.Run(ctx, client, append([]string{writerKey}, keys...), args...).Int64()
	})
	switch {
	case err != nil:
		return epoch, err
	case writes == outdated:
		return epoch, errOutdated
	case writes == deposed:
		l.lose(ErrInUse)
		return epoch, ErrInUse
	case writes == dataLost:
		l.lose(errDataLost)
		return epoch, errDataLost
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.heard = max(l.heard, epoch)
	l.writes = max(l.writes, writes)
	return epoch, nil
}

// doubt ends the epoch of a write that may yet land.
func (l *lease) doubt(epoch int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.epoch = max(l.epoch, epoch+1)
}

// settleDoubts returns once every failed write has landed or never will.
func (l *lease) settleDoubts(ctx context.Context) error {
	l.mu.Lock()
	doubtful := l.heard < l.epoch
	l.mu.Unlock()
	if doubtful {
		return l.renew(ctx)
	}
	return context.Cause(l.tenure)
}

func (l *lease) release() error {
	l.stopRenewing()
	// The owner is about to open the store again and heal it. A standby's copy is older, so it must not get in between.
	if l.reopens && errors.Is(context.Cause(l.tenure), errDataLost) {
		return l.link.client.Close()
	}
	ctx, cancel := context.WithTimeout(context.Background(), releaseTime)
	defer cancel()
	_, _ = ask(ctx, l.link, func(client *redis.Client) (int64, error) {
		return releaseScript.Eval(ctx, client, []string{writerKey, leaseKey}, l.mark).Int64()
	})
	return l.link.client.Close()
}

func (l *lease) Lost() <-chan struct{} { return l.tenure.Done() }

func (l *lease) Fault() error {
	if err := context.Cause(l.tenure); err != nil {
		return err
	}
	return l.faults.latest()
}

// Progress is how far a Redis store's writer has come.
type Progress struct {
	// Mark is empty if the writer has released the store, or there has been none.
	Mark string `redis:"mark"`
	// Writes is -1 if there has been no writer.
	Writes int64 `redis:"writes"`
}

// Follows is false if the store has gone back in time since an earlier Progress, or has another writer.
func (p Progress) Follows(earlier Progress) bool {
	return (p.Mark == earlier.Mark || p.Mark == "") && p.Writes >= earlier.Writes
}

// Progress reads how far the store's writer has come.
func (r RedisReader) Progress(ctx context.Context) (Progress, error) {
	return ask(ctx, r.link, func(client *redis.Client) (progress Progress, err error) {
		progress.Writes = -1
		err = client.HGetAll(ctx, writerKey).Scan(&progress)
		return progress, err
	})
}
