package serve

import (
	"bytes"
	"errors"
	"io"
	"os"

	"go.yaml.in/yaml/v3"
)

// fragmentSource reads a user's file as a --config value. It catches what the collector would report without
// the file's name, or would silently misread.
func fragmentSource(path string) (string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var document, next yaml.Node
	if err := decoder.Decode(&document); err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	if err := decoder.Decode(&next); !errors.Is(err, io.EOF) && (err != nil || !isNull(next.Content[0])) {
		return "", errors.New("more than one YAML document: remove the --- between them")
	}
	if document.IsZero() || isNull(document.Content[0]) {
		return "yaml:{}", nil
	}
	if document.Content[0].Kind != yaml.MappingNode {
		return "", errors.New("want a YAML mapping with sections such as exporters and service")
	}
	if err := document.Decode(new(map[string]any)); err != nil { // finds repeated keys
		return "", err
	}
	fillEmptyHeadings(document.Content[0], 0)
	text, err = yaml.Marshal(&document)
	return "yaml:" + string(text), err
}

func isNull(node *yaml.Node) bool { return node.Tag == "!!null" }

// fillEmptyHeadings keeps a section or component with nothing under it from erasing the one that it merges over.
func fillEmptyHeadings(mapping *yaml.Node, depth int) {
	const componentDepth = 1
	for i := 1; i < len(mapping.Content); i += 2 {
		switch value := mapping.Content[i]; {
		case isNull(value) && mapping.Content[i-1].Value == "extensions" && depth == componentDepth:
			*value = yaml.Node{Kind: yaml.SequenceNode}
		case isNull(value):
			*value = yaml.Node{Kind: yaml.MappingNode}
		case value.Kind == yaml.MappingNode && depth < componentDepth:
			fillEmptyHeadings(value, depth+1)
		}
	}
}
