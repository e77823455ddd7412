package problemfile_test

import (
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestUTF16WithNoMarkIsNamedWhateverTheFileWasFor(t *testing.T) {
	all := problemfile.Catalogue{toygame.Tour{}, toygame.Tug{}}
	town, err := problemfile.Load(t.Context(), toygame.Tour{}, toygame.Cities("town", 3, 1), nil)
	if err != nil {
		t.Fatal(err)
	}
	const want = "UTF-16 with no byte order mark"
	file := games.File{Name: "download", Data: []byte("2\x00 \x001\x00 \x000\x00")}
	_, err = all.Identify(file, "")
	expectError(t, err, problemfile.ErrUnrecognised, want)
	_, err = problemfile.Load(t.Context(), toygame.Tour{}, file, nil)
	expectError(t, err, problemfile.ErrUnusable, want)
	_, err = town.Judge(t.Context(), file.Data)
	expectError(t, err, games.ErrInvalid, want)
	_, err = all.Recording(t.Context(), file, "")
	expectError(t, err, problemfile.ErrNoRecording, want)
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
