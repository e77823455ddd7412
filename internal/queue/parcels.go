package queue

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/evofarm/evofarm/internal/codec"
)

// A body too large for a message becomes a parcel: it waits in JetStream's
// object store, and the message carries its hash.
const (
	largestBody  = 255 << 10
	parcelHeader = "Evofarm-Parcel"
	parcelBucket = "evofarm_parcels"
	// parcelLife clears away the parcels whose messages were lost.
	parcelLife = 2 * time.Minute
)

// pack replaces any earlier parcel of the same body and tag.
func pack[T any](ctx context.Context, c *Conn, format codec.Format, subject string, value T, tag string) (*nats.Msg, error) {
	message := nats.NewMsg(subject)
	body := codec.Encode(format, value)
	if len(body) <= largestBody {
		message.Data = body
		return message, nil
	}
	parcels, err := c.parcels(ctx)
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("%x.%s", sha256.Sum256(body), tag)
	if _, err := parcels.PutBytes(ctx, name, body); err != nil {
		return nil, fmt.Errorf("storing a large message: %w", err)
	}
	message.Header.Set(parcelHeader, name)
	return message, nil
}

func unpack[T any](ctx context.Context, c *Conn, format codec.Format, header nats.Header, body []byte) (value T, err error) {
	if name := header.Get(parcelHeader); name != "" {
		parcels, err := c.parcels(ctx)
		if err != nil {
			return value, err
		}
		if body, err = parcels.GetBytes(ctx, name); err != nil {
			return value, fmt.Errorf("fetching a large message: %w", err)
		}
	}
	return codec.Decode[T](format, body)
}

// discard deletes a message's parcel, if it has one. If it fails, parcelLife does it.
func (c *Conn) discard(ctx context.Context, header nats.Header) {
	if name := header.Get(parcelHeader); name != "" {
		ctx, cancel := context.WithTimeout(ctx, requestTime)
		defer cancel()
		if parcels, err := c.parcels(ctx); err == nil {
			_ = parcels.Delete(ctx, name)
		}
	}
}

func (c *Conn) parcels(ctx context.Context) (jetstream.ObjectStore, error) {
	parcels, err := c.jetStream.ObjectStore(ctx, parcelBucket)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		parcels, err = c.jetStream.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: parcelBucket, TTL: parcelLife})
	}
	if err != nil {
		return nil, fmt.Errorf("opening the store for large messages: %w", err)
	}
	return parcels, nil
}
