// Package secrets finds live credentials in text and masks them.
//
// The formats of vendors' tokens come from the gitleaks rule set. Secrets that only their place gives away (an
// assignment, a URL, a header, a PEM block) are parsed here, since masking needs their exact extent and fewer false
// alarms than a report does.
package secrets

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/airlock-otel/airlock/internal/firewall/keywords"
)

// Match is one secret, at text[Start:End].
type Match struct {
	Kind       string // the gitleaks rule id, or url-password
	Start, End int
}

const (
	kindGeneric     = "generic-api-key"
	kindPrivateKey  = "private-key"
	kindURLPassword = "url-password"
	kindCurlUser    = "curl-auth-user"
)

// A finder looks for a secret around a keyword that stands at text[at:]. It has seen everything before from, and
// returns how far it has seen now, which keeps a search linear. The Match is zero if there is none.
type finder func(text string, from, at int) (found Match, seen int)

type detector struct {
	keywords  *keywords.Set
	finders   []finder
	byKeyword []int // index into finders
}

var load = sync.OnceValue(func() *detector {
	var d detector
	var all []string
	add := func(find finder, words ...string) {
		for _, word := range words {
			all, d.byKeyword = append(all, word), append(d.byKeyword, len(d.finders))
		}
		d.finders = append(d.finders, find)
	}
	for _, rule := range gitleaks().tokens {
		add(rule.find, rule.Keywords...)
	}
	add(findAssignment, vocabulary().Keywords...)
	add(findPrivateKey, "private key-----", "private key block-----")
	add(findURLPassword, "://")
	add(findClientPassword, clientKeywords()...)
	add(findGoLogin, "@tcp(")
	add(findSignature, "&sig=")
	add(findAWSSecret, "akia")
	add(findSensitive, `"sensitive": true`)
	add(findCurlUser, " -u ", " --user ")
	d.keywords = keywords.New(all)
	return &d
})

// Find returns the secrets in text, sorted and not overlapping. It is safe for concurrent use, and gives up when
// the context ends.
func Find(ctx context.Context, text string) []Match {
	d := load()
	var matches []Match
	seen := make([]int, len(d.finders))
	d.keywords.Scan(text, func(keyword, at int) {
		i := d.byKeyword[keyword]
		if at < seen[i] || ctx.Err() != nil {
			return
		}
		var match Match
		if match, seen[i] = d.finders[i](text, seen[i], at); match.End > match.Start {
			matches = append(matches, match)
		}
	})
	return merge(matches)
}

// merge joins matches that overlap, under the more telling kind.
func merge(matches []Match) []Match {
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	merged := matches[:0]
	for _, match := range matches {
		if len(merged) == 0 || merged[len(merged)-1].End <= match.Start {
			merged = append(merged, match)
			continue
		}
		last := &merged[len(merged)-1]
		last.End = max(last.End, match.End)
		if match.Kind != kindSetting && (last.Kind == kindGeneric || last.Kind == kindURLPassword || last.Kind == kindSetting) {
			last.Kind = match.Kind
		}
	}
	return merged
}
