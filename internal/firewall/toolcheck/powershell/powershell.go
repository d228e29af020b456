// Package powershell rewrites PowerShell, or a line for cmd.exe, as a shell script that runs the same programs on the
// same files and passes the same data between them. What a script only computes becomes unknown text.
package powershell

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

const (
	maxDepth = 100

	// computed is a filter whose output is unknown, but comes from where its input did.
	computed = " | fold"
	// splatted stands before the name of a table's variable, for its entries as parameters.
	splatted = "splatted_"
	// blockWords stand before a condition or a block.
	blockWords words.List = "if elseif else while do until for foreach switch try catch finally trap param begin process end"
)

var (
	assignment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\[[\w.\[\], ]{1,200}\][ \t]*)*\$(\{[^}\n]{1,200}\}|[\pL\w:]+)((?:\.[\pL\w]+|\[[^\]\n]{0,200}\])*)[ \t]*([-+*/]?)=`)
	})
	loopHead = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^\(\s*\$([\pL\w]+)\s+in\b`) })
	absence  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^\(\s{0,80}(-not|!)[\s(]{0,80}Test-Path\b`) })
)

type parser struct {
	rest    string
	depth   int
	tooDeep bool
	// spellings has the first spelling of each variable, since PowerShell ignores case.
	spellings map[string]string
	// entries are those of the latest table, as parameters.
	entries []string
}

// code is a piece of shell. If all that it does is to print some words, values has them.
type code struct {
	text   string
	values []string
}

// ToShell reports whether all of the text was read.
func ToShell(text string) (script string, whole bool) {
	p := &parser{rest: strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"), spellings: map[string]string{}}
	var parts []string
	for p.rest != "" {
		parts = append(parts, p.statements(false).text)
	}
	if profile := p.spellings["PROFILE"]; profile != "" {
		parts[0] = profile + "=~/Documents/PowerShell/Microsoft.PowerShell_profile.ps1; " + parts[0]
	}
	return strings.Join(parts, "\n"), !p.tooDeep
}

func (p *parser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *parser) at(anyOf string) bool {
	return p.rest != "" && strings.IndexByte(anyOf, p.rest[0]) >= 0
}

func (p *parser) takeWhile(wanted func(rune) bool) string {
	end := strings.IndexFunc(p.rest, func(r rune) bool { return !wanted(r) })
	if end < 0 {
		end = len(p.rest)
	}
	taken := p.rest[:end]
	p.rest = p.rest[end:]
	return taken
}

// skip passes over comments and these characters.
func (p *parser) skip(blanks string) {
	for {
		switch {
		case p.at(blanks):
			p.rest = p.rest[1:]
		case p.take("`\n"):
		case p.take("<#"):
			_, p.rest, _ = strings.Cut(p.rest, "#>")
		case p.at("#"):
			p.takeWhile(func(r rune) bool { return r != '\n' })
		default:
			return
		}
	}
}

// enter must be followed by leave. Past the limit, the rest of the text is given up.
func (p *parser) enter() {
	if p.depth++; p.depth > maxDepth {
		p.rest, p.tooDeep = "", true
	}
}

func (p *parser) leave() { p.depth-- }

// statements reads up to and including a closing bracket. In a table, each statement follows a key.
func (p *parser) statements(isTable bool) code {
	p.enter()
	defer p.leave()
	var last code
	var texts, entries []string
	for p.skip(" \t\n;"); p.rest != "" && !p.take(")") && !p.take("}"); p.skip(" \t\n;") {
		var key string
		if isTable {
			key = p.takeWhile(func(r rune) bool { return !strings.ContainsRune("=;}(\n", r) })
			p.take("=")
			p.skip(" \t\n")
		}
		before := len(p.rest)
		if last = p.statement(); len(p.rest) == before && p.rest != "" && !p.at(")}") {
			p.rest = p.rest[1:]
		}
		texts = append(texts, last.text)
		// An entry that runs a command is left out, since repeating it would double the script at each level.
		if value := strings.Join(last.values, " "); isTable && value != "" && !strings.Contains(value, "\n") {
			entries = append(entries, quoteExactly("-"+strings.Trim(key, ` '"`)), strings.TrimPrefix(value, `"${true[@]}"`))
		}
	}
	if isTable {
		p.entries = entries
	}
	if len(texts) == 1 && !isTable {
		return last
	}
	return code{text: strings.Join(append([]string{":"}, texts...), "\n")}
}

func (p *parser) statement() code {
	p.enter()
	defer p.leave()
	if p.at("$[") {
		if match := assignment().FindStringSubmatch(p.rest); match != nil {
			p.rest = p.rest[len(match[0]):]
			return p.assign(strings.Trim(match[1], "{}"), match[2]+match[3] != "")
		}
	}
	start := p.rest
	word := strings.ToLower(p.takeWhile(isNameRune))
	switch isAlone := !p.at("-./\\"); {
	case isAlone && words.List("function filter class enum").Has(word):
		p.takeWhile(func(r rune) bool { return !strings.ContainsRune("({\n", r) })
		return p.compound(word == "enum" || word == "class")
	case isAlone && (word == "return" || word == "throw"):
		p.skip(" \t")
		return code{text: p.statement().text}
	case isAlone && blockWords.Has(word):
		if p.skip(" \t\n"); p.at("({[") && (!p.at("[") || word == "catch") {
			return p.compound(false)
		}
	}
	p.rest = start
	return p.chain()
}

// assign takes a change to a part of a variable for a change to all of it.
func (p *parser) assign(name string, adds bool) code {
	p.skip(" \t\n")
	isTable := strings.HasPrefix(p.rest, "@{")
	value, variable := p.statement(), p.variableName(name)
	switch {
	case isTable && !adds:
		return code{text: variable + "=(" + strings.Join(value.words(), " ") + ") " + splatted + variable + "=(" + strings.Join(p.entries, " ") + ")"}
	case adds:
		return code{text: variable + `=$(echo "$` + variable + `" ` + strings.Join(value.words(), " ") + computed + ")"}
	case strings.HasPrefix(strings.ToLower(name), "env:"):
		return code{text: "export " + variable + "=" + strings.Join(value.words(), "' '")}
	}
	return code{text: variable + "=(" + strings.Join(value.words(), " ") + ")"}
}

// compound reads a condition, if there is one, and a block. Every block counts as run, unless a file must be missing for it.
func (p *parser) compound(isTable bool) code {
	open, end := ":", ""
	for p.skip(" \t\n,"); p.at("[") || p.at("("); p.skip(" \t\n,") {
		if match := loopHead().FindStringSubmatch(p.rest); match != nil {
			p.rest = p.rest[len(match[0]):]
			open, end = "for "+p.variableName(match[1])+" in "+strings.Join(p.statements(false).words(), " ")+"; do :", "\ndone"
		} else if isAbsence := absence().MatchString(p.rest); p.take("(") {
			if isAbsence && end == "" {
				open, end = "if ! test -e .; then "+open, "\nfi"
			}
			open += " " + p.statements(false).substitution()
			if p.skip(" \t\n"); !p.at("{") {
				break
			}
		} else {
			p.take("[")
			p.arguments("]")
		}
	}
	if p.take("{") {
		open += "\n" + p.statements(isTable).text
	}
	return code{text: open + end}
}

// chain reads pipelines that && and || join.
func (p *parser) chain() code {
	chain := p.pipeline()
	texts := []string{chain.text}
	for strings.HasPrefix(p.rest, "&&") || strings.HasPrefix(p.rest, "||") {
		texts, p.rest = append(texts, p.rest[:2]), p.rest[2:]
		p.skip(" \t\n")
		texts = append(texts, p.pipeline().text)
	}
	if len(texts) > 1 {
		return code{text: strings.Join(texts, " ")}
	}
	return chain
}

func (p *parser) pipeline() code {
	var stages []stage
	for {
		stages = append(stages, p.stage())
		if strings.HasPrefix(p.rest, "||") || !p.take("|") {
			break
		}
		p.skip(" \t\n")
	}
	if len(stages) == 1 {
		return stages[0].code()
	}
	texts, setup := make([]string, len(stages)), ""
	if listed := stages[0].listed(stages[1].removesInput()); listed != "" && slices.ContainsFunc(stages, stage.removes) {
		setup = "_=" + listed + " && "
	}
	for i, s := range stages {
		if texts[i] = s.code().text; s.removesInput() {
			texts[i] += ` "$_"`
		}
	}
	return code{text: setup + strings.Join(texts, " | ")}
}

func (c code) substitution() string { return `"$( ` + c.text + "\n" + `)"` }

func (c code) words() []string {
	if c.values != nil {
		return c.values
	}
	return []string{c.substitution()}
}
