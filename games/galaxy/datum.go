package galaxy

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"math/bits"
	"slices"
)

// A datum is a number or a pair. A nil pointer is the empty list.
type datum struct {
	pair       bool
	number     int64
	head, tail *datum
}

const (
	// maxDatumDepth limits the nesting of heads, so a list of any length counts as one
	// level.
	maxDatumDepth = 4000
	maxDatumSize  = 4_000_000
)

func numberOf(n int64) *datum { return &datum{number: n} }

func pairOf(head, tail *datum) *datum { return &datum{pair: true, head: head, tail: tail} }

func listOf(items ...*datum) (list *datum) {
	for _, item := range slices.Backward(items) {
		list = pairOf(item, list)
	}
	return list
}

func (d *datum) isPair() bool { return d != nil && d.pair }

func (d *datum) isNumber() bool { return d != nil && !d.pair }

// end follows the tails to the first datum that is not a pair. The result is nil if d
// is a list.
func (d *datum) end() *datum {
	for d.isPair() {
		d = d.tail
	}
	return d
}

func (d *datum) items() iter.Seq[*datum] {
	return func(yield func(*datum) bool) {
		for rest := d; rest.isPair() && yield(rest.head); {
			rest = rest.tail
		}
	}
}

func (d *datum) length() (n int) {
	for range d.items() {
		n++
	}
	return n
}

// item returns the list's item at index, or nil if there is none.
func (d *datum) item(index int) *datum {
	for item := range d.items() {
		index--
		if index < 0 {
			return item
		}
	}
	return nil
}

// modulate appends the contest's signal for a datum, as the characters 0 and 1.
func modulate(signal []byte, d *datum) []byte {
	for ; d.isPair(); d = d.tail {
		signal = modulate(append(signal, "11"...), d.head)
	}
	if d == nil {
		return append(signal, "00"...)
	}
	sign := "01"
	magnitude := uint64(d.number)
	if d.number < 0 {
		sign = "10"
		magnitude = -magnitude
	}
	groups := (bits.Len64(magnitude) + 3) / 4
	signal = append(append(signal, sign...), "11111111111111110"[16-groups:]...)
	for bit := 4*groups - 1; bit >= 0; bit-- {
		signal = append(signal, '0'+byte(magnitude>>bit&1))
	}
	return signal
}

// demodulate undoes modulate.
func demodulate(signal string) (*datum, error) {
	r := demodulator{signal: signal}
	d := r.datum(0)
	if r.err == nil && r.at < len(signal) {
		r.err = errors.New("the signal goes on after its end")
	}
	if r.err != nil {
		return nil, fmt.Errorf("bit %d: %w", r.at+1, r.err)
	}
	return d, nil
}

// A demodulator reads a signal. After its first error it reads only zeros, which soon
// end any datum.
type demodulator struct {
	signal string
	at     int
	err    error
}

func (r *demodulator) bit() uint64 {
	switch {
	case r.err != nil:
	case r.at == len(r.signal):
		r.err = errors.New("the signal ends early")
	case r.signal[r.at]&^1 != '0':
		r.err = errors.New("a signal has only 0 and 1")
	default:
		r.at++
		return uint64(r.signal[r.at-1] & 1)
	}
	return 0
}

func (r *demodulator) datum(depth int) (d *datum) {
	if depth > maxDatumDepth {
		r.err = fmt.Errorf("it nests too deep: the limit is %d levels", maxDatumDepth)
	}
	for place := &d; ; place = &(*place).tail {
		switch first, second := r.bit(), r.bit(); {
		case first != second:
			*place = numberOf(r.number(first == 1))
			return d
		case first == 0:
			return d
		}
		*place = pairOf(r.datum(depth+1), nil)
	}
}

func (r *demodulator) number(negative bool) int64 {
	length := 0
	magnitude := uint64(0)
	fits := true
	for r.bit() == 1 {
		length += 4
	}
	for range length {
		fits = fits && magnitude <= math.MaxInt64
		magnitude = magnitude<<1 | r.bit()
	}
	if negative {
		magnitude = -magnitude
	}
	n := int64(magnitude)
	if r.err == nil && (!fits || n != 0 && n < 0 != negative) {
		r.err = errors.New("a number does not fit in 64 bits")
	}
	return n
}
