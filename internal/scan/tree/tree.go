// Package tree reads JSON, TOML and YAML into one shape that keeps line numbers and repeated keys.
package tree

import (
	"errors"
	"fmt"
	"slices"
)

// maxDepth is far beyond any real settings file.
const maxDepth = 100

// ErrTooDeep is the error for a document nested more than maxDepth levels.
var ErrTooDeep = errors.New("nested too deeply")

// SyntaxError is the line of a mistake. The parsers' messages are dropped because they quote the document.
type SyntaxError int

func (e SyntaxError) Error() string { return fmt.Sprintf("syntax error on line %d", int(e)) }

// Node is a table, a list or a scalar.
type Node struct {
	Key      string // empty for the root and for a list's items
	Line     int
	Text     string // of a scalar; booleans are "true" and "false"
	List     bool
	Children []*Node
}

// Get returns the child with this key; if there are several, the last, as agents do. It is never nil.
func (n *Node) Get(key string) *Node {
	for _, child := range slices.Backward(n.Children) {
		if child.Key == key {
			return child
		}
	}
	return &Node{}
}

// Texts returns the text of a scalar, or the texts in a list.
func (n *Node) Texts() []string {
	if n.Text != "" {
		return []string{n.Text}
	}
	var texts []string
	for _, item := range n.Children {
		if n.List {
			texts = append(texts, item.Text)
		}
	}
	return texts
}
