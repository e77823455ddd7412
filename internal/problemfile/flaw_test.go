package problemfile_test

import (
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestAWrongFormIsNamedWhateverTheFileWasFor(t *testing.T) {
	all := problemfile.Catalogue{toygame.Tour{}, toygame.Tug{}}
	town, err := problemfile.Load(t.Context(), toygame.Tour{}, toygame.Cities("town", 3, 1), nil)
	if err != nil {
		t.Fatal(err)
	}
	for data, want := range map[string]string{
		`{\rtf1\ansi 2 1 0}`:                    "rich text",
		"PK\x03\x04\x14\x00":                    "zip archive",
		"\x00\x05\x16\x07\x00\x02":              "macOS",
		"\n\n<!DOCTYPE html>\n<html>":           "web page",
		"version https://git-lfs.example/spec/": "git lfs pull",
	} {
		file := games.File{Name: "download", Data: []byte(data)}
		_, err := all.Identify(file, "")
		expectError(t, err, problemfile.ErrUnrecognised, want)
		_, err = problemfile.Load(t.Context(), toygame.Tug{}, file, nil)
		expectError(t, err, problemfile.ErrUnusable, want)
		_, err = town.Judge(t.Context(), file.Data)
		expectError(t, err, games.ErrInvalid, want)
		_, err = all.Recording(t.Context(), file, "")
		expectError(t, err, problemfile.ErrNoRecording, want)
	}
}

func TestBrokenTextIsWhyNoGameRecognisesIt(t *testing.T) {
	for data, want := range map[string]string{
		"": "it is empty",
		`{“game”: “tug”, “tune”: “steady”}`: "use plain double quotes",
		`{"game": "tag", "tune": "steady"}`: "name one with --game",
	} {
		_, err := problemfile.Catalogue{toygame.Tug{}}.Identify(games.File{Name: "duel.JSON", Data: []byte(data)}, "")
		expectError(t, err, problemfile.ErrUnrecognised, want)
	}
}
