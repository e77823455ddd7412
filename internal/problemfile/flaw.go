package problemfile

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/jsonfield"
)

// wrongForms are what people get in place of the file that they meant to save, by
// its first bytes. They only explain a fault, since a game may well read any of them.
var wrongForms = []struct{ start, cure string }{
	{`{\rtf`, "the file is rich text (RTF): save it as plain text"},
	{"PK\x03\x04", "the file is a zip archive or an office document: unpack it, or save it as plain text"},
	{"\x1f\x8b", "the file is gzipped: unpack it"},
	{"\x00\x05\x16\x07", "the file only has macOS's notes on another: use that whose name lacks the ._"},
	{"<!DOCTYPE html", "the file is a web page: download the raw file"},
	{"version https://git-lfs", "the file is a Git LFS pointer: run git lfs pull"},
}

// wrongForm is empty for a file that has none of the wrongForms.
func wrongForm(data []byte) (cure string) {
	const enough = 64
	start := bytes.TrimSpace(data[:min(len(data), enough)])
	for _, form := range wrongForms {
		if bytes.HasPrefix(start, []byte(form.start)) {
			return form.cure
		}
	}
	return ""
}

// withForm adds to an error the likely cause that the file's form gives.
func withForm(err error, data []byte) error {
	if cure := wrongForm(data); err != nil && cure != "" {
		return fmt.Errorf("%w; %s", err, cure)
	}
	return err
}

// Flaw says what is plainly wrong with a file that no game recognises, if anything is.
func Flaw(file games.File) string { return cmp.Or(wrongForm(file.Data), brokenText(file)) }

func (c Catalogue) whyUnrecognised(file games.File) string {
	switch cause := Flaw(file); {
	case cause != "":
		return cause
	case c.IsRecording(file):
		return "it is a recorded match, so give it alone to replay"
	case c.NamedAsAnswer(file.Name):
		return "it is named like an answer, so give its problem, or name a game with --game"
	}
	return "name one with --game"
}

// brokenText says what would keep any game from recognising a file, if anything does.
func brokenText(file games.File) string {
	if len(file.Data) == 0 {
		return "it is empty"
	}
	if strings.EqualFold(path.Ext(file.Name), ".json") {
		if err := jsonfield.Read(file.Data).Err(); err != nil {
			return err.Error()
		}
	}
	return ""
}
