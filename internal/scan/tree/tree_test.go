package tree

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestThreeFormatsGiveOneShape(t *testing.T) {
	for text, read := range map[string]func(string) (*Node, error){
		"{\"a\": { // note\n\"on\": true,\n\"list\": [\"x\", \"y\",]}}": JSON,
		"[a] # note\non = true\nlist = ['x', 'y']":                      TOML,
		"a: # note\n  on: True\n  list: [x, y]":                         YAML,
	} {
		root, err := read(text)
		require.NoError(t, err, text)
		assert.Equal(t, &Node{Key: "on", Line: 2, Text: "true"}, root.Get("a").Get("on"), text)
		assert.Equal(t, []string{"x", "y"}, root.Get("a").Get("list").Texts(), text)
		assert.Equal(t, 3, root.Get("a").Get("list").Children[1].Line, text)
	}
}

func TestHostileDocumentsAreRefused(t *testing.T) {
	laughs := "a0: &a0 [x, x]\n"
	for i := range 40 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for text, read := range map[string]func(string) (*Node, error){
		strings.Repeat("[", 1000):            JSON,
		strings.Repeat("a.", 1000) + "a = 1": TOML,
		laughs:                               YAML,
	} {
		_, err := read(text)
		assert.ErrorIs(t, err, ErrTooDeep)
	}
}

func TestTextAfterTheDocumentIsAnError(t *testing.T) {
	_, err := JSON("{}\n{}")
	assert.Equal(t, SyntaxError(1), err)
}
