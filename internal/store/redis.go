package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
)

// A table is one Redis hash. The tag keeps all of them in one cluster slot, so
// that a script may write to several.
const (
	keyPrefix = "{evofarm}:"
	writerKey = keyPrefix + "writer"
)

// ErrAddress means that a Redis address is malformed.
var ErrAddress = errors.New("the Redis address is not of the form redis://[:PASSWORD@]HOST:PORT[/DATABASE]")

type redisStore struct {
	client *redis.Client
	// writer is this opener's mark. Writes go through only while it is the latest.
	writer string
}

// OpenRedis connects to Redis and becomes its only writer: from then on, an
// earlier opener's writes fail with ErrInUse.
func OpenRedis(ctx context.Context, url string) (Store, error) {
	if !strings.Contains(url, "://") {
		url = "redis://" + url
	}
	options, err := redis.ParseURL(url)
	if err != nil {
		return nil, ErrAddress // The parser's error would show the password.
	}
	options.ContextTimeoutEnabled = true
	logging.Disable() // The client would print errors that it also returns.
	s := redisStore{client: redis.NewClient(options), writer: rand.Text()}
	if err := s.client.Set(ctx, writerKey, s.writer, 0).Err(); err != nil {
		return nil, errors.Join(fmt.Errorf("opening Redis at %s: %w", options.Addr, err), s.Close())
	}
	return s, nil
}

func (s redisStore) Get(ctx context.Context, table Table, key string) ([]byte, error) {
	value, err := s.client.HGet(ctx, keyPrefix+string(table), key).Bytes()
	if errors.Is(err, redis.Nil) {
		return nil, ErrNotFound
	}
	return value, err
}

func (s redisStore) Keys(ctx context.Context, table Table) ([]string, error) {
	keys, err := s.client.HKeys(ctx, keyPrefix+string(table)).Result()
	slices.Sort(keys)
	return keys, err
}

// writeScript has a first line that makes a full Redis refuse it before it
// starts, because a script that fails midway keeps its earlier writes.
var writeScript = redis.NewScript(`#!lua
if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end
for i = 2, #KEYS do
	local key, value = ARGV[2*i - 2], ARGV[2*i - 1]
	if value == '' then
		redis.call('HDEL', KEYS[i], key)
	else
		redis.call('HSET', KEYS[i], key, value)
	end
end
return 1`)

func (s redisStore) Write(ctx context.Context, changes ...Change) error {
	keys, args := []string{writerKey}, []any{s.writer}
	for _, change := range changes {
		keys = append(keys, keyPrefix+string(change.Table))
		args = append(args, change.Key, change.Value)
	}
	written, err := writeScript.Run(ctx, s.client, keys, args...).Bool()
	if err != nil {
		return fmt.Errorf("writing to Redis: %w", err)
	}
	if !written {
		return fmt.Errorf("%w, or Redis has lost its data", ErrInUse)
	}
	return nil
}

func (s redisStore) Close() error { return s.client.Close() }

func (redisStore) Fault() error { return nil }

func (redisStore) Lost() <-chan struct{} { return nil }
