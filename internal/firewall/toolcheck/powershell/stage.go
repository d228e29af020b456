package powershell

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

const (
	longestName = 40

	// tests are the operators whose result is only true or false.
	tests words.List = "! -not -and -or -eq -ne -gt -ge -lt -le -like -notlike -match -notmatch -contains -notcontains -in -notin -is -isnot"
)

var (
	redirection     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([\d*]?)(>>?)(&\d)?`) })
	valuedParameter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(-[a-z]+):(\$true|\$false)?`) })
)

// stage is one part of a pipeline: a command, or an expression that prints its value.
type stage struct {
	words        []string
	redirections string
	isCommand    bool
}

func (p *parser) stage() (s stage) {
	calls := p.take("&") || p.take(". ")
	s.isCommand = calls || !p.at(`$@([{'"-+!,0123456789`) || strings.HasPrefix(p.rest, "7z")
	for p.skip(" \t"); p.rest != "" && !p.at("\n;|&)}"); p.skip(" \t") {
		if match := redirection().FindStringSubmatch(p.rest[:min(len(p.rest), len("2>>&1"))]); match != nil {
			p.rest = p.rest[len(match[0]):]
			if p.skip(" \t"); match[3] == "" {
				target := strings.Join(p.word(false), "")
				s.redirections += " " + strings.Trim(match[1], "*") + match[2] + cmp.Or(nowhere[strings.ToLower(target)], target, "/dev/null")
			}
		} else if p.take(",") {
			p.skip(" \t\n")
		} else if parameter := p.parameterWithColon(s); parameter != "" {
			s.words = append(s.words, parameter)
		} else {
			s.words = append(s.words, p.word(!s.isCommand)...)
			if last := len(s.words) - 1; !s.isCommand && last >= 0 && isOperator(s.words[last]) && s.words[last] != "--" && s.words[last] != "++" {
				p.skip(" \t\n")
			}
		}
	}
	return s
}

// parameterWithColon reads the first half of -Path:value. A program that is no cmdlet gets such a word whole.
func (p *parser) parameterWithColon(s stage) string {
	match := valuedParameter().FindStringSubmatch(p.rest[:min(len(p.rest), longestName)])
	if match == nil || match[2] != "" || !strings.Contains(s.name(), "-") && !removers.Has(s.name()) {
		return ""
	}
	p.rest = p.rest[len(match[0]):]
	return match[1]
}

var nowhere = map[string]string{"nul": "/dev/null", `"${null[@]}"`: "/dev/null"}

// isOperator relies on the quotes that every string has.
func isOperator(word string) bool { return strings.IndexAny(word, `-+*/%!.=?:`) == 0 }

func (s stage) name() string {
	if !s.isCommand || len(s.words) == 0 || len(s.words[0]) > longestName {
		return ""
	}
	return strings.ToLower(s.words[0])
}

// operands are a command's words but its name and its parameters' names.
func (s stage) operands() []string {
	return slices.DeleteFunc(slices.Clone(s.words[1:]), func(word string) bool { return strings.HasPrefix(word, "-") })
}

func (s stage) code() code {
	switch {
	case !s.isCommand && s.redirections == "":
		return expression(s.words)
	case !s.isCommand:
		return code{text: expression(s.words).text + s.redirections}
	case len(s.words) == 0:
		return code{text: ":" + s.redirections}
	case s.redirections == "":
		return s.command()
	}
	return code{text: s.command().text + s.redirections}
}

func printing(values []string) code {
	return code{"echo " + strings.Join(values, " "), append([]string{}, values...)}
}

// expression works out lists and joined strings, and nothing else.
func expression(terms []string) code {
	var values []string
	for i, term := range terms {
		switch {
		case tests.Has(strings.ToLower(term)):
			return code{text: "test-value " + strings.Join(terms, " ")}
		case term == "+":
		case i > 0 && terms[i-1] == "+" && len(values) > 0 && len(values[len(values)-1]) < longestJoined:
			values[len(values)-1] += term
		default:
			values = append(values, term)
		}
	}
	if slices.ContainsFunc(values, isOperator) {
		return code{text: "echo '' " + strings.Join(values, " ") + computed}
	}
	return printing(values)
}

// longestJoined keeps the joining of many strings linear.
const longestJoined = 4 << 10

// removes reports whether a stage may delete what comes down the pipeline, itself or in a block.
func (s stage) removes() bool {
	return s.removesInput() || slices.ContainsFunc(s.words, func(word string) bool {
		return strings.Contains(strings.ToLower(word), "remove-item ") || strings.Contains(word, `rm "${_`) || strings.Contains(word, `rm -r "${_`)
	})
}

func (s stage) removesInput() bool {
	return removers.Has(s.name()) && len(s.bind().files()) == 0
}

// listed returns the files that Get-ChildItem passes on, or "". Unless they go straight on, it may be any of them.
func (s stage) listed(straight bool) string {
	if !words.List("get-childitem gci ls dir").Has(s.name()) {
		return ""
	}
	folder, names := "", ""
	for i := 1; i < len(s.words); i++ {
		switch before := strings.ToLower(s.words[i-1]); {
		case strings.HasPrefix(s.words[i], "-"):
		case before == "-filter" || before == "-include":
			names = strings.Trim(s.words[i], `'"`)
		case before == "-exclude":
			straight = false
		case folder == "" && !words.List("-depth -erroraction").Has(before):
			folder = s.words[i]
		}
	}
	if !straight || strings.Trim(names, "*?._-abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") != "" {
		names = "$(select-object)"
	}
	if strings.Contains(folder, "\n") { // a command prints it, and repeating that would double the script at each level
		folder = "$(select-object)"
	}
	if strings.Contains(folder, "*") {
		return folder
	}
	return cmp.Or(folder, ".") + "/" + cmp.Or(names, "*")
}
