package secrets

import (
	"math"
	"strings"
)

type mix struct{ lower, upper, digit, sign bool }

func mixOf(value string) (m mix) {
	for _, c := range []byte(value) {
		m.lower, m.upper, m.digit = m.lower || isLower(c), m.upper || isUpper(c), m.digit || isDigit(c)
		m.sign = m.sign || !isName(c) && c != '/' && c != ':'
	}
	return m
}

// census counts what a value is made of. A piece is a number, or a word as camel case would split it.
type census struct{ pieces, numbers, alnums, letters, capitals, vowels int }

func censusOf(value string) (n census) {
	for at := 0; at < len(value); {
		end := skip(value, at, isDigit)
		if end > at {
			n.numbers++
		} else {
			capitalsEnd := skip(value, at, isUpper)
			end = skip(value, capitalsEnd, isLower)
			n.letters, n.capitals = n.letters+end-at, n.capitals+capitalsEnd-at
		}
		if end > at {
			n.pieces, n.alnums = n.pieces+1, n.alnums+end-at
		}
		at = max(end, at+1)
	}
	for _, c := range []byte(value) {
		switch c | 0x20 {
		case 'a', 'e', 'i', 'o', 'u':
			n.vowels++
		}
	}
	return n
}

func (n census) hasEvenCase() bool {
	return 5*n.capitals > 2*n.letters && 4*n.capitals < 3*n.letters && n.alnums <= 4*n.pieces+2
}

// looksRandom tells generated text from names and words: it falls into short pieces, or lacks their vowels.
func looksRandom(value string) bool {
	n := censusOf(value)
	if n.letters == 0 || len(value) < 8 || entropy(value) < 2.5 {
		return false
	}
	isHex := strings.Trim(value, "0123456789abcdefABCDEF-") == ""
	isBase32 := len(value) >= 26 && n.numbers > 0 && strings.Trim(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == "" && entropy(value) > 3.8
	if isHex || isBase32 || 10*n.alnums <= 32*n.pieces && n.alnums >= len(value)*2/3 {
		return true
	}
	if n.alnums < max(16, len(value)*19/20) || n.pieces < 3 || strings.Contains(value, ".") {
		return false
	}
	return n.numbers >= 3 && n.alnums <= 7*n.pieces || 4*n.vowels < n.letters ||
		n.hasEvenCase() || n.numbers > 0 && 3*n.vowels < n.letters
}

// entropy is Shannon's, in bits per byte.
func entropy(value string) float64 {
	var counts [256]int32
	for _, c := range []byte(value) {
		counts[c]++
	}
	var repeats float64
	for _, c := range []byte(value) {
		if n := float64(counts[c]); n > 1 {
			repeats += n * math.Log2(n)
			counts[c] = 0
		}
	}
	return math.Log2(float64(len(value))) - repeats/float64(len(value))
}

// isScrambled reports whether letters and digits change so often that no name is spelt that way.
func isScrambled(value string) bool {
	n := censusOf(value)
	return n.alnums == len(value) && 10*n.alnums <= 26*n.pieces
}
