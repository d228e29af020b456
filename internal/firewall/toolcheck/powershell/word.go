package powershell

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// wordEnds are the characters that no word outside quotes has.
const wordEnds = " \t\n;|&(){},>"

var cmdVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^%([A-Za-z]\w{2,40})%`) })

func isNameRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// quote also turns a path's backslashes round.
func quote(text string) string { return quoteExactly(strings.ReplaceAll(text, `\`, "/")) }

func quoteExactly(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// word reads one word, which a list makes several.
func (p *parser) word(inExpression bool) []string {
	p.enter()
	defer p.leave()
	before := len(p.rest)
	values, isValue := p.value(inExpression)
	if isValue && (inExpression || len(values) != 1 || p.rest == "" || p.at(wordEnds)) {
		return values
	}
	var text strings.Builder
	text.WriteString(strings.Join(values, ""))
	for p.rest != "" && !p.at(wordEnds) && (!inExpression || len(p.rest) == before || !p.at(`$'"[]@`)) {
		text.WriteString(p.piece())
	}
	if len(p.rest) == before && p.rest != "" {
		p.rest = p.rest[1:]
	}
	if text.Len() == 0 {
		return nil
	}
	return []string{text.String()}
}

// piece reads a part of a word outside quotes.
func (p *parser) piece() string {
	if p.at(`'"`) {
		return p.text()
	}
	if expanded := p.expansion(); expanded != "" {
		return expanded
	}
	if p.take("`") && p.rest == "" {
		return ""
	}
	if plain := p.takeWhile(func(r rune) bool { return isNameRune(r) || strings.ContainsRune(`-+*/\!.=?:~`, r) }); plain != "" {
		return strings.ReplaceAll(plain, `\`, "/")
	}
	character := p.rest[:1]
	if p.rest = p.rest[1:]; character[0] >= unicode.MaxASCII || strings.Contains("[]%", character) {
		return character
	}
	return quote(character)
}

// value reads a string, a variable, or something in brackets, with the members that follow it.
func (p *parser) value(inExpression bool) (values []string, found bool) {
	switch {
	case p.at(`'"`) || strings.HasPrefix(p.rest, "@'\n") || strings.HasPrefix(p.rest, "@\"\n"):
		values = []string{p.text()}
	case p.take("@{"):
		values = []string{p.statements(true).substitution()}
	case !inExpression && len(p.rest) > 1 && p.at("@") && p.spellings[splatKey(p.rest[1:])] != "":
		p.take("@")
		return []string{`"${` + splatted + p.variableName(p.takeWhile(isNameRune)) + `[@]}"`}, true
	case p.take("{"):
		return []string{p.statements(false).substitution()}, true
	case p.take("("), p.take("@("), p.take("$("):
		values = p.statements(false).words()
	case p.at("$") && len(p.rest) > 1:
		name := p.variable()
		if name == "" {
			return nil, false
		}
		values = []string{`"${` + name + `[@]}"`}
	case inExpression && p.take("["):
		kind := strings.ToLower(strings.Join(p.arguments("]"), ""))
		if strings.HasPrefix(p.rest, "::") {
			return p.members(nil, kind), true
		}
		if kind == "bool" || kind == "void" {
			return []string{"!"}, true
		}
		return nil, true // a cast changes nothing that matters here
	default:
		return nil, false
	}
	return p.members(values, ""), true
}

// arguments reads expressions up to and including a closing bracket.
func (p *parser) arguments(closing string) (values []string) {
	var terms []string
	finish := func() {
		if len(terms) > 0 {
			values, terms = append(values, expression(terms).words()...), nil
		}
	}
	for p.skip(" \t\n"); p.rest != "" && !p.take(closing) && !p.at(")};"); p.skip(" \t\n") {
		if p.take(",") {
			finish()
		} else {
			terms = append(terms, p.word(true)...)
		}
	}
	finish()
	return values
}

// methods are those of .NET that touch files or the network, as commands on their first and second arguments.
var methods = map[string]string{
	"readalltext": "cat %[1]s", "readalllines": "cat %[1]s", "readallbytes": "cat %[1]s", "readlines": "cat %[1]s",
	"writealltext": "echo %[2]s >>%[1]s", "writealllines": "echo %[2]s >>%[1]s", "appendalltext": "echo %[2]s >>%[1]s",
	"file.delete": "rm %[1]s", "directory.delete": "rmdir %[1]s", "frombase64string": "echo %[1]s | base64 -d",
	"downloadstring": "curl %[1]s", "downloaddata": "curl %[1]s", "downloadfile": "curl %[1]s -o %[2]s",
	"uploadfile": "curl %[1]s -T %[2]s", "uploadstring": "curl %[1]s -d %[2]s", "path.combine": "echo %[1]s/%[2]s",
}

var userFolders = map[string]string{
	"'userprofile'": `"$HOME"`, "'mydocuments'": `"$HOME"/Documents`, "'desktop'": `"$HOME"/Desktop`, "'mypictures'": `"$HOME"/Pictures`,
	"'applicationdata'": `"$APPDATA"`, "'localapplicationdata'": `"$LOCALAPPDATA"`,
}

// facts say something of a value, and show nothing of it.
const facts words.List = "length count is* contains* startswith endswith exists indexof"

// members applies the properties, methods and indexes that follow a value, or a type.
func (p *parser) members(values []string, kind string) []string {
	var steps []string
	shown := values
	for {
		if p.take("[") {
			steps = append(steps, p.arguments("]")...)
			continue
		}
		if len(p.rest) < 2 || !p.take("::") && (p.rest[0] != '.' || !isNameRune(rune(p.rest[1])) || !p.take(".")) {
			break
		}
		name := strings.ToLower(p.takeWhile(isNameRune))
		var arguments []string
		if p.take("(") {
			arguments = p.arguments(")")
		}
		switch command := cmp.Or(methods[kind[strings.LastIndexByte(kind, '.')+1:]+"."+name], methods[name]); {
		case name == "getfolderpath" && len(arguments) == 1 && userFolders[strings.ToLower(arguments[0])] != "":
			shown = []string{userFolders[strings.ToLower(arguments[0])]}
		case name == "delete" && slices.Equal(shown, []string{`"${_[@]}"`}) && steps == nil: // of a file that a pipeline passes
			shown = []string{code{text: map[bool]string{false: "rm ", true: "rm -r "}[len(arguments) > 0] + shown[0]}.substitution()}
		case command != "" && len(arguments) > 0:
			if arguments = append(arguments, "''"); name == "delete" && len(arguments) > 2 && !strings.EqualFold(arguments[1], `"${false[@]}"`) {
				command = "rm -r %[1]s"
			}
			unused := slices.Concat(shown, steps, arguments[strings.Count(command, "%"):])
			text := ": " + strings.Join(unused, " ") + "\n" + fmt.Sprintf(command, arguments[0], arguments[1])
			shown, steps = []string{code{text: text}.substitution()}, nil
		case facts.Matches(name):
			shown, steps = []string{code{text: "test-value " + strings.Join(append(append(shown, steps...), arguments...), " ")}.substitution()}, nil
		case !words.List("fullname path").Has(name):
			steps = append(append(steps, "''"), arguments...)
			continue
		default:
			continue
		}
		p.enter() // each of these nests what came before
		defer p.leave()
	}
	if steps == nil {
		return shown
	}
	return []string{code{text: "echo '' " + strings.Join(append(shown, steps...), " ") + computed}.substitution()}
}

// text reads a string of any kind.
func (p *parser) text() string {
	var content string
	switch {
	case p.take("@'\n"):
		content, p.rest, _ = strings.Cut(p.rest, "\n'@")
		return quoteExactly(content + "\n")
	case p.take("@\"\n"):
		return p.expandable("\n\"@", quoteExactly)
	case p.take(`"`):
		return p.expandable(`"`, quote)
	}
	var parts []string
	for p.take("'") { // a doubled quote stands for one
		content, p.rest, _ = strings.Cut(p.rest, "'")
		parts = append(parts, content)
	}
	return quote(strings.Join(parts, "'"))
}

func (p *parser) expandable(closing string, quoted func(string) string) string {
	var text, literal strings.Builder
	for p.rest != "" {
		if closing == `"` && p.take(`""`) {
			literal.WriteByte('"')
		} else if p.take(closing) {
			break
		} else if expanded := p.expansion(); expanded != "" {
			text.WriteString(quoted(literal.String()) + expanded)
			literal.Reset()
		} else if escaped := p.take("`"); p.rest != "" {
			if escaped && p.at("nt") {
				literal.WriteByte("\n\t"[strings.IndexByte("nt", p.rest[0])])
			} else {
				literal.WriteByte(p.rest[0])
			}
			p.rest = p.rest[1:]
		}
	}
	return text.String() + quoted(literal.String())
}

// expansion reads a variable or a $(…) within a word, or returns "".
func (p *parser) expansion() string {
	if p.take("$(") {
		return strings.Join(p.statements(false).words(), "' '") + "''"
	}
	var name string
	if p.at("$") {
		name = p.variable()
	} else if p.at("%") {
		if match := cmdVariable().FindStringSubmatch(p.rest); match != nil {
			p.rest, name = p.rest[len(match[0]):], p.variableName("env:"+match[1])
		}
	}
	if name == "" {
		return ""
	}
	return `"${` + name + `}"`
}

// splatKey returns the key in spellings of the name that a text starts with.
func splatKey(text string) string {
	return strings.ToUpper((&parser{rest: text}).takeWhile(isNameRune))
}

// variable reads a $ and a name, or reads nothing and returns "".
func (p *parser) variable() string {
	start := p.rest
	p.take("$")
	braced := p.take("{")
	name := p.takeWhile(isNameRune)
	if words.List("env script global local using").Has(strings.ToLower(name)) && p.take(":") {
		name += ":" + p.takeWhile(isNameRune)
	}
	if braced {
		_, p.rest, _ = strings.Cut(p.rest, "}")
	} else if name == "" {
		p.rest = start
		return ""
	}
	return p.variableName(name)
}

// variableName returns the name that a variable has in the shell.
func (p *parser) variableName(name string) string {
	scope, bare, isScoped := strings.Cut(name, ":")
	if !isScoped {
		bare = name
	}
	bare = strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !isNameRune(r) {
			return 'a' + r%26
		}
		return r
	}, bare)
	switch upper := strings.ToUpper(bare); {
	case upper == "USERPROFILE":
		return "HOME"
	case bare == "" || unicode.IsDigit(rune(bare[0])):
		return "_" + bare
	case isScoped && strings.EqualFold(scope, "env"), upper == "HOME", upper == "PWD":
		return upper
	default:
		p.spellings[upper] = cmp.Or(p.spellings[upper], bare)
		return p.spellings[upper]
	}
}
