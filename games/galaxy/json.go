package galaxy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/internal/gamekit/jsonfield"
)

// In JSON a list is an array, and a pair that does not begin one is {"pair":[a,b]}.
// A whole datum may also be given modulated, as {"signal":"0110..."}.

func appendJSON(text []byte, d *datum) []byte {
	if end := d.end(); end != nil {
		for item := range d.items() {
			text = append(appendJSON(append(text, `{"pair":[`...), item), ',')
		}
		return append(strconv.AppendInt(text, end.number, 10), strings.Repeat("]}", d.length())...)
	}
	text = append(text, '[')
	for rest := d; rest != nil; rest = rest.tail {
		text = appendJSON(text, rest.head)
		if rest.tail != nil {
			text = append(text, ',')
		}
	}
	return append(text, ']')
}

func (d *datum) String() string { return string(appendJSON(nil, d)) }

func parseDatum(text []byte) (*datum, error) {
	if broken := jsonfield.CheckSyntax(text); broken != nil {
		return nil, broken
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var parsed any
	if err := decoder.Decode(&parsed); err != nil {
		return nil, err
	}
	return datumOf(parsed, 0)
}

func datumOf(parsed any, depth int) (*datum, error) {
	if depth > maxDatumDepth {
		return nil, fmt.Errorf("it nests too deep: the limit is %d levels", maxDatumDepth)
	}
	switch parsed := parsed.(type) {
	case json.Number:
		n, err := parsed.Int64()
		if err != nil {
			return nil, fmt.Errorf("%.40s is not a whole number of 64 bits", parsed)
		}
		return numberOf(n), nil
	case []any:
		items := make([]*datum, len(parsed))
		for i, item := range parsed {
			var err error
			if items[i], err = datumOf(item, depth+1); err != nil {
				return nil, err
			}
		}
		return listOf(items...), nil
	case map[string]any:
		if signal, ok := parsed["signal"].(string); ok && len(parsed) == 1 && depth == 0 {
			return demodulate(signal)
		}
		if halves, ok := parsed["pair"].([]any); ok && len(parsed) == 1 && len(halves) == 2 {
			list, err := datumOf(halves, depth)
			return pairOf(list.item(0), list.item(1)), err
		}
	}
	return nil, errors.New(`data is made of whole numbers, arrays and {"pair":[a,b]}`)
}
