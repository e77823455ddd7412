package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"
)

// keyPrefix and a table's name are the key of the Redis hash that holds the table.
const keyPrefix = "{evofarm}:"

// ErrAddress means that a Redis address is malformed.
var ErrAddress = errors.New("the Redis address is not of the form redis://[:PASSWORD@]HOST:PORT[/DATABASE]")

type redisStore struct {
	*lease
	data redisLink
}

// RedisOptions say how to open a Redis store.
type RedisOptions struct {
	// Watched are the tables whose eviction makes the store Lost.
	Watched []Table
	// Seize takes the lease even from a living holder, who can then write no more.
	Seize bool
	// Owner, unless it is empty, is a random text that is the same each time one coordinator opens
	// the store. It keeps the lease from when the store has lost data until it has opened it again.
	Owner string
}

// OpenRedis connects to Redis and takes the lease that makes it the only writer.
// It does not wait: while another has the lease, it fails with ErrInUse.
func OpenRedis(ctx context.Context, url string, options RedisOptions) (Store, error) {
	parsed, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	// The lease has connections of its own, so that no renewal waits behind data.
	held, err := takeLease(ctx, newLink(*parsed), options)
	if err != nil {
		return nil, err
	}
	return redisStore{held, newLink(*parsed)}, nil
}

// A RedisReader reads a store that another process may be writing.
type RedisReader struct{ link redisLink }

// ReadRedis takes no lease, and connects at the first read.
func ReadRedis(url string) (RedisReader, error) {
	parsed, err := parseURL(url)
	if err != nil {
		return RedisReader{}, err
	}
	return RedisReader{newLink(*parsed)}, nil
}

// Get is Reader.Get.
func (r RedisReader) Get(ctx context.Context, table Table, key string) ([]byte, error) {
	value, err := ask(ctx, r.link, func(client *redis.Client) ([]byte, error) {
		return client.HGet(ctx, keyPrefix+string(table), key).Bytes()
	})
	if errors.Is(err, redis.Nil) {
		return nil, ErrNotFound
	}
	return value, err
}

// Keys is Reader.Keys.
func (r RedisReader) Keys(ctx context.Context, table Table) ([]string, error) {
	keys, err := ask(ctx, r.link, func(client *redis.Client) ([]string, error) {
		return client.HKeys(ctx, keyPrefix+string(table)).Result()
	})
	slices.Sort(keys)
	return keys, err
}

// All is Reader.All.
func (r RedisReader) All(ctx context.Context, table Table) (map[string][]byte, error) {
	fields, err := ask(ctx, r.link, func(client *redis.Client) (map[string]string, error) {
		return client.HGetAll(ctx, keyPrefix+string(table)).Result()
	})
	values := make(map[string][]byte, len(fields))
	for key, value := range fields {
		values[key] = []byte(value)
	}
	return values, err
}

// Close drops the connections.
func (r RedisReader) Close() error { return r.link.client.Close() }

// RedisAddress returns the server and database of a URL, without the password.
func RedisAddress(url string) (string, error) {
	parsed, err := parseURL(url)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s/%d", parsed.Addr, parsed.DB), nil
}

func parseURL(url string) (*redis.Options, error) {
	if !strings.Contains(url, "://") {
		url = "redis://" + url
	}
	scheme, _, _ := strings.Cut(url, "://")
	if err := refuseMode(scheme); err != nil {
		return nil, fmt.Errorf("%w: it %w", ErrAddress, err)
	}
	options, err := redis.ParseURL(url)
	// After a bare # in a password, what comes before would pass for the host.
	if err != nil || strings.Contains(url, "#") {
		return nil, ErrAddress // The parser's error would show the password.
	}
	options.OnConnect = checkMode
	options.ContextTimeoutEnabled = true
	// A write that the client sent twice could land again after a later one.
	options.MaxRetries = -1
	options.DialerRetries = 1
	// After a cut link, each idle connection would cost a whole timeout to find dead.
	options.ConnMaxIdleTime = 3 * time.Second
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	return options, nil
}

// The client would print errors that it also returns.
func init() { logging.Disable() }

func (s redisStore) Get(ctx context.Context, table Table, key string) ([]byte, error) {
	if err := s.settleDoubts(ctx); err != nil {
		return nil, err
	}
	return RedisReader{s.data}.Get(ctx, table, key)
}

func (s redisStore) Keys(ctx context.Context, table Table) ([]string, error) {
	if err := s.settleDoubts(ctx); err != nil {
		return nil, err
	}
	return RedisReader{s.data}.Keys(ctx, table)
}

func (s redisStore) All(ctx context.Context, table Table) (map[string][]byte, error) {
	if err := s.settleDoubts(ctx); err != nil {
		return nil, err
	}
	return RedisReader{s.data}.All(ctx, table)
}

// writeScript has a first line that makes a full Redis refuse it before it
// starts, because a script that fails midway keeps its earlier writes.
var writeScript = redis.NewScript(`#!lua` + checkTenure + `
if tonumber(ARGV[2]) < epoch then return outdated end
for i = 2, #KEYS do
	local key, value = ARGV[2*i + 1], ARGV[2*i + 2]
	if value == '' then
		redis.call('HDEL', KEYS[i], key)
	else
		redis.call('HSET', KEYS[i], key, value)
	end
end
redis.call('HSET', KEYS[1], 'sizes', sizes())
return redis.call('HINCRBY', KEYS[1], 'writes', 1)`)

func (s redisStore) Write(ctx context.Context, changes ...Change) error {
	var keys []string
	var args []any
	for _, change := range changes {
		keys = append(keys, keyPrefix+string(change.Table))
		args = append(args, change.Key, change.Value)
	}
	for ctx.Err() == nil {
		epoch, err := s.run(ctx, s.data, writeScript, keys, args...)
		if errors.Is(err, errOutdated) {
			continue // Another write's failure ended this write's epoch. Nothing was changed.
		}
		if err != nil && !isRefusal(err) {
			s.doubt(epoch)
		}
		if !errors.Is(err, context.Canceled) {
			s.faults.noteWrite(err)
		}
		return err
	}
	return ctx.Err()
}

func (s redisStore) Close() error {
	err := errors.Join(s.release(), s.data.client.Close())
	if errors.Is(err, redis.ErrClosed) {
		return nil // It was closed before.
	}
	return err
}
