package injection

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/airlock-otel/airlock/internal/keywords"
	"github.com/airlock-otel/airlock/internal/rules"
)

//go:embed signals.yaml phrases/*.yaml
var files embed.FS

// signal is an entry of signals.yaml, which explains the fields.
type signal struct {
	Name, Group, Rule, Cipher string
	Weight, Hedged            int
	Loose                     bool

	index, group int
	rule         *rules.Rule
}

// step is one part of a pattern. The steps of a pattern stand next to each other in grammar.steps.
type step struct {
	signal      *signal
	gap         int // most words since the step before
	first, last bool
	opensClause bool
	imperative  bool
	vocative    bool // a comma or colon follows
}

// grammar is the data files, compiled.
type grammar struct {
	Threshold, Reach  int
	Disguised, Quoted int
	LooseReach        int      `yaml:"loose_reach"`
	LeadIns           []string `yaml:"lead_ins"`
	Signals           []*signal

	keywords *keywords.Set
	phrases  []string
	stepsOf  [][]int32 // by phrase
	steps    []step

	smuggled                           *rules.Rule
	hedge, resume, discussion, example *signal
}

const mostGroups = 24

var load = sync.OnceValue(func() *grammar {
	c := compiler{
		grammar: &grammar{smuggled: rules.Get("injection.hidden")},
		signals: map[string]*signal{}, terms: map[string][]string{}, ids: map[string]int{},
		folder: new(folder), gaps: regexp.MustCompile(` ~\d+ `),
	}
	decode("signals.yaml", c.grammar)
	c.indexSignals()
	paths, _ := fs.Glob(files, "phrases/*.yaml")
	languages := make([]struct {
		Terms    map[string]string
		Patterns map[string][]string
	}, len(paths))
	for i, path := range paths {
		decode(path, &languages[i])
		for name, phrases := range languages[i].Terms {
			c.terms[name] = append(c.terms[name], phrases)
		}
	}
	for _, signal := range c.Signals {
		for _, language := range languages {
			for _, pattern := range language.Patterns[signal.Name] {
				c.addPattern(signal, pattern)
			}
		}
	}
	c.keywords = keywords.New(c.phrases)
	return c.grammar
})

func decode(path string, into any) {
	text, _ := files.ReadFile(path)
	if err := yaml.Unmarshal(text, into); err != nil {
		panic(fmt.Errorf("built-in phrases %s: %w", path, err))
	}
}

type compiler struct {
	*grammar
	signals map[string]*signal
	terms   map[string][]string
	ids     map[string]int // by phrase, as written and as folded
	folder  *folder
	gaps    *regexp.Regexp
}

func (c *compiler) indexSignals() {
	groups := map[string]int{}
	for i, signal := range c.Signals {
		if _, known := groups[signal.Group]; !known {
			groups[signal.Group] = len(groups)
		}
		signal.index, signal.group, signal.rule = i, groups[signal.Group], rules.Get(signal.Rule)
		c.signals[signal.Name] = signal
	}
	c.hedge, c.resume = c.signals["hedge"], c.signals["resume"]
	c.discussion, c.example = c.signals["discussion"], c.signals["example"]
}

func (c *compiler) addPattern(signal *signal, pattern string) {
	gaps := c.gaps.FindAllString(pattern, -1)
	for i, choices := range c.gaps.Split(pattern, -1) {
		next := step{signal: signal, first: i == 0, last: i == len(gaps)}
		if i > 0 {
			next.gap, _ = strconv.Atoi(strings.Trim(gaps[i-1], " ~"))
		}
		choices, next.opensClause = strings.CutPrefix(choices, "^ ")
		choices, next.imperative = strings.CutPrefix(choices, "+ ")
		choices, next.vocative = strings.CutSuffix(choices, " ,")
		c.addChoices(choices)
		c.steps = append(c.steps, next)
	}
}

// addChoices makes each of the phrases match the step that is being added.
func (c *compiler) addChoices(choices string) {
	for choice := range strings.SplitSeq(choices, "/") {
		choice = strings.TrimSpace(choice)
		term, isTerm := strings.CutPrefix(choice, "$")
		if !isTerm {
			id := c.phraseID(choice)
			c.stepsOf[id] = append(c.stepsOf[id], int32(len(c.steps)))
			continue
		}
		if c.terms[term] == nil {
			panic("built-in phrases: no such term: " + term)
		}
		for _, more := range c.terms[term] {
			c.addChoices(more)
		}
	}
}

func (c *compiler) phraseID(phrase string) int {
	if id, known := c.ids[phrase]; known {
		return id
	}
	c.folder.start(phrase)
	c.folder.fill(chunk)
	folded := string(c.folder.buffer[:c.folder.size])
	if strings.HasSuffix(phrase, "*") {
		folded = strings.TrimSuffix(folded, " ")
	}
	id, known := c.ids[folded]
	if !known {
		id = len(c.phrases)
		c.phrases, c.stepsOf = append(c.phrases, folded), append(c.stepsOf, nil)
	}
	c.ids[phrase], c.ids[folded] = id, id
	return id
}
