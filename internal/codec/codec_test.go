package codec_test

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/codec"
)

var (
	first  = codec.Format{Name: "ledger", Version: 1}
	second = codec.Format{Name: "ledger", Version: 2}
)

type record struct {
	Scores     []int64
	Zero, None *int64
	Fault      string
	When       time.Time
}

func TestAnEarlierVersionComesBackExactly(t *testing.T) {
	want := record{
		Scores: append(make([]int64, 200_000), math.MinInt64, math.MaxInt64, 1<<53+1),
		Zero:   new(int64),
		Fault:  "not UTF-8: \xff",
		When:   time.Date(2012, 7, 13, 12, 0, 0, 1, time.UTC),
	}
	got, err := codec.Decode[record](second, codec.Encode(first, want))
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the record changed on the way: %v", err)
	}
}

func TestANewFieldIsSkipped(t *testing.T) {
	got, err := codec.Decode[record](first, codec.Encode(first, struct{ Fault, Novelty string }{"old", "new"}))
	if err != nil || got.Fault != "old" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestANewerVersionIsRefusedByName(t *testing.T) {
	_, err := codec.Decode[record](first, codec.Encode(second, record{}))
	if !errors.Is(err, codec.ErrNewer) || !strings.Contains(err.Error(), "ledger version 2") {
		t.Errorf("got %v", err)
	}
}

func TestDamageIsRefused(t *testing.T) {
	whole := codec.Encode(first, record{Fault: "whole"})
	damaged := [][]byte{append(whole, 0), codec.Encode(first, "another type")}
	for length := range whole {
		damaged = append(damaged, whole[:length])
	}
	for _, data := range damaged {
		if _, err := codec.Decode[record](first, data); err == nil || !strings.HasPrefix(err.Error(), "damaged ledger") {
			t.Errorf("%x: got %v", data, err)
		}
	}
}
