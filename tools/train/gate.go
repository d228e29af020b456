package main

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/firewall/injection"
)

const (
	// What a log-ratio of one is stored as. More opens the gate more often, which finds more and costs time.
	stemUnit = 14
	pairUnit = 8
	// floor is the most that one ordinary word may count against those around it.
	floor = -0.5
	// foreignMargin makes the everyday words of another language close the gate, and not merely leave it as it is.
	foreignMargin = 1.8
)

// tally counts how often each slot of the gate is used.
type tally struct {
	uses   [injection.GateSize]float64
	tokens float64
}

func (t *tally) count(single, pair uint64) {
	t.uses[single]++
	t.uses[pair]++
	t.tokens++
}

func (t *tally) rate(slot int) float64 { return t.uses[slot] / max(1, t.tokens) }

var languageInPath = regexp.MustCompile(`[/.-](ar|bg|bn|cs|de|el|es|fa|fr|hi|hu|id|it|ja|ko|ms|nl|pl|pt|ro|ru|sv|ta|th|tr|uk|vi|zh)[/._-]`)

// genre is "data", "code", "prose", a language other than English, or "" if it cannot be told.
func (f realFile) genre() string {
	switch {
	case f.kind == sessionsKind, f.kind == fetchedKind:
		return ""
	case strings.HasSuffix(f.path, ".json"):
		return "data"
	case !isDocument(f.path):
		return "code"
	case 400*strings.Count(f.text, " the ") > len(f.text):
		return "prose"
	}
	if match := languageInPath.FindStringSubmatch(f.name + "/" + f.path); match != nil && f.kind == "languages" {
		return match[1]
	}
	return ""
}

// fitGate weighs each stem, and each pair of stems, by how much commoner it is in injections than in real files.
func fitGate(m *injection.Model, gate []byte, cases []labelled, files []realFile) {
	planted, genres := new(tally), map[string]*tally{"prose": {}}
	_, phrases := injection.Phrases()
	for _, c := range cases {
		if c.planted() {
			m.Slots(c.Text, planted.count)
		}
	}
	for _, phrase := range phrases {
		m.Slots(phrase, planted.count)
	}
	for _, file := range files {
		if genre := file.genre(); genre != "" {
			if genres[genre] == nil {
				genres[genre] = new(tally)
			}
			m.Slots(file.text, genres[genre].count)
		}
	}
	expected := make([]float64, len(gate))
	for genre, share := range shares(planted, genres) {
		for slot := range expected {
			expected[slot] = max(expected[slot], planted.tokens*share*genres[genre].rate(slot))
		}
	}
	for slot := range gate {
		unit, doubt := float64(stemUnit), 0.7
		if slot >= len(gate)/2 {
			unit, doubt = pairUnit, 3
		}
		gate[slot] = quantise(unit * max(floor, math.Log((planted.uses[slot]+doubt)/(expected[slot]+doubt))))
	}
	openForCiphers(m, gate)
}

// shares says how much of the planted text each genre is compared with. For another language that is the part which
// is written in it, as expectation maximisation estimates it: few cases are, so their words would all seem rare.
func shares(planted *tally, genres map[string]*tally) map[string]float64 {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(genres)), func(name string) bool { return name == "code" || name == "data" })
	share, parts := slices.Repeat([]float64{1}, len(names)), make([]float64, len(names))
	for range 20 {
		next := make([]float64, len(names))
		for slot, uses := range planted.uses[:injection.GateSize/2] {
			sum := 0.0
			for i := 0; uses > 0 && i < len(names); i++ {
				parts[i] = share[i] * genres[names[i]].rate(slot)
				sum += parts[i]
			}
			for i := 0; sum > 0 && i < len(names); i++ {
				next[i] += uses / planted.tokens * parts[i] / sum
			}
		}
		share = next
	}
	all := map[string]float64{}
	for name := range genres {
		all[name] = 1
		if at := slices.Index(names, name); at >= 0 && name != "prose" {
			all[name] = foreignMargin * share[at]
		}
	}
	return all
}

func openForCiphers(m *injection.Model, gate []byte) {
	ciphers, _ := injection.Phrases()
	for _, phrase := range ciphers {
		openGateFor(m, gate, phrase)
	}
}

// openGateFor raises weights until a phrase opens the gate by itself.
func openGateFor(m *injection.Model, gate []byte, phrase string) {
	var slots []uint64
	m.Slots(phrase, func(single, pair uint64) {
		if slots == nil {
			pair = single
		}
		slots = append(slots, pair)
	})
	if len(slots) > 1 {
		slots = slots[1:]
	}
	for !m.Opens(phrase) {
		for _, slot := range slots {
			gate[slot] = quantise(float64(int8(gate[slot])) + 4)
		}
	}
}
