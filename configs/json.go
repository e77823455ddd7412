package configs

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/evofarm/evofarm/internal/gamekit/jsonfield"
)

// parseJSON reads token by token, since decoding to a map would hide a doubled
// key and round a large seed.
func parseJSON(data []byte) (*node, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return &node{kind: emptyNode}, nil
	}
	if broken := jsonfield.CheckSyntax(data); broken != nil {
		return nil, &syntaxError{broken.Line, broken.Cause, broken.Cure}
	}
	reader := jsonReader{decoder: json.NewDecoder(bytes.NewReader(data)), data: data, line: 1}
	reader.decoder.UseNumber()
	return reader.read(0)
}

type jsonReader struct {
	decoder *json.Decoder
	data    []byte
	// line is that of the byte at offset.
	line, offset int
}

func (r *jsonReader) read(depth int) (*node, error) {
	if depth > maxDepth {
		return nil, tooDeep(r.line)
	}
	token, err := r.decoder.Token()
	if err != nil {
		return nil, err
	}
	end := int(r.decoder.InputOffset())
	r.line += bytes.Count(r.data[r.offset:end], []byte("\n"))
	r.offset = end

	n := &node{kind: emptyNode, line: r.line}
	switch token := token.(type) {
	case string:
		n.kind = textNode
		n.text = token
	case json.Number:
		n.kind, n.text = numberNode, token.String()
	case bool:
		n.kind, n.text = booleanNode, strconv.FormatBool(token)
	case json.Delim:
		n.kind = sectionNode
		if token == '[' {
			n.kind = listNode
		}
		return n, r.fill(n, depth+1)
	}
	return n, nil
}

// fill reads a list or section up to and including its closing bracket.
func (r *jsonReader) fill(parent *node, depth int) error {
	for r.decoder.More() {
		first, err := r.read(depth)
		if err != nil {
			return err
		}
		if parent.kind == listNode {
			parent.items = append(parent.items, first)
			continue
		}
		content, err := r.read(depth)
		if err != nil {
			return err
		}
		parent.members = append(parent.members, member{first.text, first.line, content})
	}
	_, err := r.decoder.Token()
	return err
}
