package tree

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxYAMLNodes bounds what aliases can expand to.
const maxYAMLNodes = 100_000

// YAML reads the first document of text.
func YAML(text string) (*Node, error) {
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil {
		return nil, SyntaxError(1)
	}
	root, budget := &Node{Line: 1}, maxYAMLNodes
	if len(document.Content) > 0 && !fillYAML(root, document.Content[0], 0, &budget) {
		return nil, ErrTooDeep
	}
	return root, nil
}

func fillYAML(node *Node, value *yaml.Node, depth int, budget *int) bool {
	if *budget--; *budget < 0 || depth > maxDepth {
		return false
	}
	if value.Alias != nil {
		return fillYAML(node, value.Alias, depth+1, budget)
	}
	node.Text, node.List = value.Value, value.Kind == yaml.SequenceNode
	if value.Tag == "!!bool" {
		node.Text = strings.ToLower(node.Text)
	}
	for i := 0; i < len(value.Content); i++ {
		child := &Node{Line: value.Content[i].Line}
		if !node.List {
			child.Key = value.Content[i].Value
			i++
		}
		node.Children = append(node.Children, child)
		if !fillYAML(child, value.Content[i], depth+1, budget) {
			return false
		}
	}
	return true
}
