// Package codec writes values as CBOR behind a version byte, for messages and
// for stored data alike.
package codec

import (
	"errors"
	"fmt"
	"math"

	"github.com/fxamacker/cbor/v2"
)

// ErrNewer marks data that a later release of evofarm wrote.
var ErrNewer = errors.New("written by a newer evofarm")

// ErrDamaged marks data that no release could read.
var ErrDamaged = errors.New("damaged")

// A Format is one family of encoded values. A new field needs no new version:
// readers skip the fields that they do not know.
type Format struct {
	// Name is how errors refer to it.
	Name    string
	Version byte
}

var (
	encoder = must(cbor.EncOptions{Time: cbor.TimeRFC3339Nano}.EncMode())
	// A game's own error text may be anything, and must not make a record unreadable.
	decoder = must(cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: math.MaxInt32}.DecMode())
)

// Encode writes value. It panics on a type that CBOR cannot hold, which is a
// mistake in the program and not in its input.
func Encode[T any](format Format, value T) []byte {
	return append([]byte{format.Version}, must(encoder.Marshal(value))...)
}

// Decode reads what Encode wrote in this version of the format or an earlier one.
func Decode[T any](format Format, data []byte) (T, error) {
	var value T
	if len(data) == 0 {
		return value, fmt.Errorf("%w %s: it is empty", ErrDamaged, format.Name)
	}
	if data[0] > format.Version {
		return value, fmt.Errorf("%s version %d was %w; this one reads up to version %d, so upgrade it",
			format.Name, data[0], ErrNewer, format.Version)
	}
	if err := decoder.Unmarshal(data[1:], &value); err != nil {
		return value, fmt.Errorf("%w %s: %w", ErrDamaged, format.Name, err)
	}
	return value, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
