package secrets

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"

	"github.com/airlock-otel/airlock/internal/firewall/keywords"
)

// rule is an entry of gitleaks.toml.
type rule struct {
	ID         string
	Regex      string
	Path       string
	Entropy    float64
	Keywords   []string
	Allowlists []struct{ Regexes []string }
}

// namedRule is a rule for a value that only the name it is assigned to ties to a vendor.
type namedRule struct {
	id    string
	value func() *regexp.Regexp
}

type ruleSet struct {
	tokens []*tokenRule
	named  []namedRule   // by keyword
	names  *keywords.Set // their keywords
}

// gitleaks generates its rules from templates, which put these between a name and a value, and after a secret.
const (
	gitleaksOperator   = `(?:=|>|:{1,3}=|\|\||:|=>|\?=|,)[\x60'"\s=]{0,5}`
	gitleaksTerminator = `(?:[\x60'"\s;]|\\[nr]|$)`
)

//go:embed formats.toml
var moreFormats string

var gitleaks = sync.OnceValue(func() (set ruleSet) {
	var file struct{ Rules []*rule }
	if err := toml.Unmarshal([]byte(config.DefaultConfig+"\n"+moreFormats), &file); err != nil {
		panic(err)
	}
	var names []string
	for _, r := range file.Rules {
		if r.Path != "" || slices.Contains(vocabulary().SkippedRules, r.ID) {
			continue
		}
		if better, listed := vocabulary().RuleKeywords[r.ID]; listed {
			r.Keywords = better
		}
		if _, value, named := strings.Cut(r.Regex, gitleaksOperator); named {
			value, r.Regex, _ = strings.Cut(value, gitleaksTerminator)
			names = append(names, r.Keywords...)
			set.named = append(set.named, slices.Repeat([]namedRule{{r.ID, lazyRegexp(`^(?i:` + value + `)$`)}}, len(r.Keywords))...)
			// What is left is a second form, which needs no name.
			r.Regex = strings.TrimPrefix(r.Regex, "|")
		}
		if r.Regex != "" {
			set.tokens = append(set.tokens, newTokenRule(r))
		}
	}
	set.names = keywords.New(names)
	return set
})

func lazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// kindOf names the vendor of a secret that is assigned to name.
func kindOf(name, value string) string {
	kind, set := kindGeneric, gitleaks()
	set.names.Scan(name, func(keyword, _ int) {
		if r := set.named[keyword]; kind == kindGeneric && r.value().MatchString(value) {
			kind = r.id
		}
	})
	return kind
}
