package codec_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/codec"
)

var storedFormat = codec.Format{Name: "stored data", Version: 1}

// fields holds the values of a struct by their stored names.
type fields map[string]any

func wantDecoded[T any](t *testing.T, stored fields, want T) {
	t.Helper()
	got, err := codec.Decode[T](storedFormat, codec.Encode(storedFormat, stored))
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestStoredNamesNeverChange(t *testing.T) {
	wantDecoded(t,
		fields{"File": fields{"Name": "a.map", "Data": []byte("R")}, "Part": "1", "Options": fields{"o": []string{"v"}}},
		games.Source{File: games.File{Name: "a.map", Data: []byte("R")}, Part: "1", Options: games.Options{"o": {"v"}}})

	storedWeights := []fields{{"Name": "w", "Default": 2.5, "Help": "h"}}
	weights := []games.Weight{{Name: "w", Default: 2.5, Help: "h"}}
	wantDecoded(t,
		fields{
			"Name": "g", "Rules": 3, "Direction": 1, "Decimals": 2, "AnswerEnding": ".a",
			"Events": storedWeights, "Moves": storedWeights, "Guide": storedWeights,
			"Options": []fields{{"Name": "o", "Default": []string{"v"}, "Help": "h"}},
		},
		games.Info{
			Name: "g", Rules: 3, Direction: games.Minimise, Decimals: 2, AnswerEnding: ".a",
			Events: weights, Moves: weights, Guide: weights,
			Options: []games.Option{{Name: "o", Default: []string{"v"}, Help: "h"}},
		})

	at := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	wantDecoded(t,
		fields{"match": "*", "key": "k", "value": "v", "by": "b", "at": at, "replaces": "r"},
		configs.Amendment{Match: "*", Key: "k", Value: "v", By: "b", At: at, Replaces: "r"})
}
