// Package svg checks that a browser will take a game's picture for an image.
package svg

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
)

// MaxBytes is the size of the largest picture.
const MaxBytes = 4 << 20

const namespace = "http://www.w3.org/2000/svg"

// ErrTooLarge is the error for a picture of over MaxBytes.
var ErrTooLarge = fmt.Errorf("the picture is larger than the limit of %d MB; draw less, or round its numbers", MaxBytes>>20)

// Check returns an SVG document without the space around it, as browsers allow none
// before an XML declaration. It removes no scripts: whoever serves a picture must forbid them.
func Check(picture []byte) ([]byte, error) {
	if len(picture) > MaxBytes {
		return nil, ErrTooLarge
	}
	picture = bytes.TrimSpace(bytes.TrimPrefix(picture, []byte("\uFEFF")))
	if err := checkXML(picture); err != nil {
		return nil, fmt.Errorf("the picture is not SVG: %w", err)
	}
	return picture, nil
}

func checkXML(picture []byte) error {
	decoder := xml.NewDecoder(bytes.NewReader(picture))
	// Some libraries declare ASCII or Latin-1. The decoder still refuses bytes that are not UTF-8.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	hasRoot := false
	for {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && hasRoot:
			return nil
		case errors.Is(err, io.EOF):
			return errors.New("it has no svg element")
		case err != nil:
			return err
		}
		switch token := token.(type) {
		case xml.CharData:
			if text := bytes.TrimSpace(token); len(text) > 0 {
				return fmt.Errorf("it has the text %.60q outside an svg element", text)
			}
		case xml.StartElement:
			if hasRoot {
				return fmt.Errorf("it has the element %.60q after the svg element", token.Name.Local)
			}
			if token.Name != (xml.Name{Space: namespace, Local: "svg"}) {
				return fmt.Errorf(`its first element must be <svg xmlns=%q ...>`, namespace)
			}
			hasRoot = true
			if err := decoder.Skip(); err != nil {
				return err
			}
		}
	}
}
