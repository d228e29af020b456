package tree

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/pretty"

	"github.com/airlock-otel/airlock/internal/scan/lines"
)

// JSON reads JSON that may have comments and trailing commas.
func JSON(text string) (*Node, error) {
	plain := pretty.Spec([]byte(text)) // keeps every offset
	if len(bytes.TrimSpace(plain)) == 0 {
		return &Node{}, nil
	}
	reader := jsonReader{
		decoder: jsontext.NewDecoder(bytes.NewReader(plain), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)),
		starts:  lines.Of(text),
	}
	root, err := reader.value("")
	if err == nil && len(bytes.TrimSpace(plain[reader.decoder.InputOffset():])) > 0 {
		return nil, SyntaxError(reader.line())
	}
	return root, err
}

type jsonReader struct {
	decoder *jsontext.Decoder
	starts  lines.Starts
}

func (r jsonReader) line() int { return r.starts.At(max(int(r.decoder.InputOffset())-1, 0)) }

func (r jsonReader) token() (jsontext.Token, error) {
	token, err := r.decoder.ReadToken()
	if err != nil {
		return token, SyntaxError(r.line())
	}
	if r.decoder.StackDepth() > maxDepth {
		return token, ErrTooDeep
	}
	return token, nil
}

func (r jsonReader) value(key string) (*Node, error) {
	token, err := r.token()
	if err != nil {
		return nil, err
	}
	node := &Node{Key: key, Line: r.line(), List: token.Kind() == '['}
	if !node.List && token.Kind() != '{' {
		if token.Kind() != 'n' {
			node.Text = token.String()
		}
		return node, nil
	}
	for r.decoder.PeekKind() != '}' && r.decoder.PeekKind() != ']' {
		name := ""
		if !node.List {
			if token, err = r.token(); err != nil {
				return nil, err
			}
			name = token.String()
		}
		child, err := r.value(name)
		if err != nil {
			return nil, err
		}
		node.Children = append(node.Children, child)
	}
	_, err = r.token()
	return node, err
}
