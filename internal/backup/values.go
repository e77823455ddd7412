package backup

import (
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"unicode/utf8"
)

// Text is a string from a game or a user. JSON cannot hold one that is not
// UTF-8, so that is written as {"base64": "..."}.
type Text string

type rawText struct {
	Bytes []byte `json:"base64"`
}

// MarshalJSON loses no byte.
func (t Text) MarshalJSON() ([]byte, error) {
	if utf8.ValidString(string(t)) {
		return json.Marshal(string(t))
	}
	return json.Marshal(rawText{[]byte(t)})
}

// UnmarshalJSON reads either form.
func (t *Text) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(t))
	}
	var raw rawText
	err := json.Unmarshal(data, &raw)
	*t = Text(raw.Bytes)
	return err
}

// A Float is a number from a game. One that JSON lacks is written as the string
// "+Inf", "-Inf" or "NaN".
type Float float64

// MarshalJSON loses no digit.
func (f Float) MarshalJSON() ([]byte, error) {
	text := strconv.FormatFloat(float64(f), 'g', -1, 64)
	if math.IsInf(float64(f), 0) || math.IsNaN(float64(f)) {
		text = strconv.Quote(text)
	}
	return []byte(text), nil
}

// UnmarshalJSON reads either form.
func (f *Float) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = data[1 : len(data)-1]
	}
	value, err := strconv.ParseFloat(string(data), 64)
	*f = Float(value)
	return err
}

// UnmarshalJSON refuses a member that is too short to be one, since a list of
// such would take far more memory than its file's size tells.
func (m *Member) UnmarshalJSON(data []byte) error {
	const shortest = 64
	if len(data) < shortest {
		return errors.New("a member lacks its fields")
	}
	type fields Member
	return json.Unmarshal(data, (*fields)(m))
}
