package problemfile

import (
	"fmt"
	"path"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/jsonfield"
	"github.com/evofarm/evofarm/internal/text/textcheck"
)

// withEncoding adds to a game's error that the file is not UTF-8 text, if it has
// zero bytes. It refuses nothing, since a game may read binary files.
func withEncoding(err error, data []byte) error {
	if err == nil {
		return nil
	}
	if fault := textcheck.ZeroByte(games.PlainText(data)); fault != nil && !strings.Contains(err.Error(), fault.Cause) {
		return fmt.Errorf("%w; %w", err, fault)
	}
	return err
}

func (c Catalogue) whyUnrecognised(file games.File) string {
	switch cause := Flaw(file); {
	case c.IsRecording(file):
		return "it is a recorded match, so give it to replay as the only file"
	case cause != "":
		return cause
	case c.NamedAsAnswer(file.Name):
		return "it is named like an answer, so give its problem, or name a game with --game"
	}
	return "name one with --game"
}

// Flaw says what is plainly wrong with a file that no game recognises, or returns "".
func Flaw(file games.File) string {
	if len(file.Data) == 0 {
		return "it is empty"
	}
	if fault := textcheck.ZeroByte(games.PlainText(file.Data)); fault != nil {
		return fault.Error()
	}
	if strings.EqualFold(path.Ext(file.Name), ".json") {
		if err := jsonfield.Read(file.Data).Err(); err != nil {
			return err.Error()
		}
	}
	return ""
}
