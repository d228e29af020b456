package tree

import (
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/airlock-otel/airlock/internal/scan/lines"
)

// TOML reads a TOML document. Only go-toml's low-level parser gives positions.
func TOML(text string) (*Node, error) {
	reader := tomlReader{starts: lines.Of(text), line: 1, named: map[tomlName]*Node{}}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	root := &Node{Line: 1}
	table := root
	for parser.NextExpression() {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.Table:
			table = reader.descend(root, expression.Key())
		case unstable.ArrayTable:
			list := reader.descend(root, expression.Key())
			table = &Node{Line: reader.line}
			list.List, list.Children = true, append(list.Children, table)
		default:
			reader.fill(reader.descend(table, expression.Key()), expression.Value())
		}
	}
	if parser.Error() != nil {
		return nil, SyntaxError(reader.line)
	}
	if tooDeep(root, 0) {
		return nil, ErrTooDeep
	}
	return root, nil
}

type tomlName struct {
	table *Node
	key   string
}

type tomlReader struct {
	starts lines.Starts
	line   int // of the last key or string
	named  map[tomlName]*Node
}

// descend follows a dotted key, and makes the tables that it lacks.
func (r *tomlReader) descend(node *Node, key unstable.Iterator) *Node {
	for key.Next() {
		if node.List && len(node.Children) > 0 {
			node = node.Children[len(node.Children)-1]
		}
		r.line = r.starts.At(int(key.Node().Raw.Offset))
		name := tomlName{node, string(key.Node().Data)}
		if r.named[name] == nil {
			r.named[name] = &Node{Key: name.key, Line: r.line}
			node.Children = append(node.Children, r.named[name])
		}
		node = r.named[name]
	}
	return node
}

func (r *tomlReader) fill(node *Node, value *unstable.Node) {
	switch value.Kind {
	case unstable.Array:
		node.List = true
		for items := value.Children(); items.Next(); {
			item := &Node{Line: max(r.line, r.starts.At(int(items.Node().Raw.Offset)))}
			node.Children = append(node.Children, item)
			r.fill(item, items.Node())
		}
	case unstable.InlineTable:
		for pairs := value.Children(); pairs.Next(); {
			r.fill(r.descend(node, pairs.Node().Key()), pairs.Node().Value())
		}
	default:
		node.Text = string(value.Data)
	}
}

func tooDeep(node *Node, depth int) bool {
	for _, child := range node.Children {
		if depth == maxDepth || tooDeep(child, depth+1) {
			return true
		}
	}
	return false
}
