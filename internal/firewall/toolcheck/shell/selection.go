package shell

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// Selection is what a find or another listing would pick under one root.
type Selection struct {
	// Root is absolute.
	Root string
	// typed is the root as find prints it.
	typed string
	expression
	// shallow says that a folder which is picked keeps its files, as with -delete.
	shallow bool
	// filters are further tests of what is printed, which with bare is names alone.
	filters []func(string) bool
	bare    bool
	// marked says that each name follows its state in git.
	marked bool
	// Untracked says that it lists all that git does not track. SparesIgnored says that it leaves out what git ignores,
	// and OnlyIgnored that it leaves out the rest.
	Untracked, SparesIgnored, OnlyIgnored bool
}

type expression struct {
	test               test
	minDepth, maxDepth int
	acts               bool
}

// visit is one path on its way through an expression.
type visit struct {
	printed        string
	info           fs.FileInfo
	picked, pruned bool
}

type test func(*visit) bool

// Selection returns the search that a path stands for, or nil.
func (in *Interpreter) Selection(name string) *Selection { return in.selections[name] }

// Picks reports whether the search picks a file or, with folders, one of the folders that it lies in.
func (s *Selection) Picks(file string, folders bool) bool {
	name, printed := s.Root, s.typed
	for depth, part := range strings.Split(strings.TrimPrefix(file, s.Root), "/") {
		if depth > 0 {
			name, printed = path.Join(name, part), strings.TrimSuffix(printed, "/")+"/"+part
		}
		info, err := os.Lstat(paths.Native(name))
		if err != nil || s.maxDepth >= 0 && depth > s.maxDepth {
			return false
		}
		v := visit{printed: printed, info: info}
		if depth < s.minDepth {
			continue
		}
		holds := s.test(&v)
		dropped := slices.ContainsFunc(s.filters, func(keeps func(string) bool) bool { return !keeps(printed) })
		if (v.picked || holds && !s.acts) && !dropped && (name == file || folders && !s.shallow) {
			return true
		}
		if v.pruned && !s.shallow {
			return false
		}
	}
	return false
}

// findParser reads the expression of a find.
type findParser struct {
	expression
	args []Value
	// unknown says that it has a test whose answer is not worked out here.
	unknown bool
}

const maxFindWords = 256

func parseExpression(args []Value) (expression, bool) {
	if len(args) > maxFindWords {
		return expression{}, false
	}
	p := findParser{args: args, expression: expression{maxDepth: -1}}
	p.test = p.or()
	return p.expression, !p.unknown
}

func (p *findParser) next() string {
	if len(p.args) == 0 {
		return ""
	}
	word := p.args[0]
	p.args, p.unknown = p.args[1:], p.unknown || !word.Known()
	return word.Text
}

func (p *findParser) at(list words.List) bool { return len(p.args) > 0 && list.Has(p.args[0].Text) }

func (p *findParser) or() test {
	left := always
	for len(p.args) > 0 && !p.at("-o -or )") {
		first, second := left, p.primary()
		left = func(v *visit) bool { return first(v) && second(v) }
	}
	if !p.at("-o -or") {
		return left
	}
	p.next()
	right := p.or()
	return func(v *visit) bool { return left(v) || right(v) }
}

func always(*visit) bool { return true }

func (p *findParser) primary() test {
	switch word := p.next(); word {
	case "(":
		defer p.next()
		return p.or()
	case "!", "-not":
		inner := p.primary()
		return func(v *visit) bool { return !inner(v) }
	case "-maxdepth":
		p.maxDepth, _ = strconv.Atoi(p.next())
	case "-mindepth":
		p.minDepth, _ = strconv.Atoi(p.next())
	case "-prune":
		return func(v *visit) bool { v.pruned = true; return true }
	case "-exec", "-execdir", "-delete", "-print", "-print0":
		return p.action(word)
	case "-regextype", "-printf":
		p.next()
	case "-a", "-and", "-depth", "-xdev", "-mount", "-ls", "-daystart":
	default:
		return p.property(word)
	}
	return always
}

func (p *findParser) action(word string) test {
	if strings.HasPrefix(word, "-exec") {
		p.unknown = p.unknown || p.at("grep test [ cmp") // it filters
		for len(p.args) > 0 && !p.at("; +") {
			p.args = p.args[1:]
		}
		p.next()
	}
	p.acts = true
	return func(v *visit) bool { v.picked = true; return true }
}

func (p *findParser) property(word string) test {
	switch word {
	case "-name", "-iname", "-path", "-ipath", "-wholename":
		glob := p.next()
		return func(v *visit) bool {
			text := v.printed
			if word == "-name" || word == "-iname" {
				text = path.Base(text)
			}
			return matchesGlob(glob, text) || word[1] == 'i' && matchesGlob(strings.ToLower(glob), strings.ToLower(text))
		}
	case "-regex", "-iregex":
		pattern, err := regexp.Compile(map[string]string{"-iregex": "(?i)"}[word] + "^(?:" + strings.NewReplacer(`\(`, "(", `\)`, ")", `\|`, "|").Replace(p.next()) + ")$")
		return func(v *visit) bool { return err == nil && pattern.MatchString(v.printed) }
	case "-type":
		kinds := p.next()
		return func(v *visit) bool {
			return v.info.IsDir() && strings.Contains(kinds, "d") || v.info.Mode().IsRegular() && strings.Contains(kinds, "f")
		}
	case "-empty":
		return func(v *visit) bool { return !v.info.IsDir() && v.info.Size() == 0 }
	case "-mtime", "-mmin", "-ctime", "-cmin", "-atime", "-amin":
		limit, unit := p.next(), map[string]time.Duration{"time": 24 * time.Hour, "min": time.Minute}[word[2:]]
		if word[1] != 'm' && limit != "" && limit[0] != '+' { // the other times are no earlier than the last change, but may be later
			return always
		}
		return func(v *visit) bool { return compare(int64(time.Since(v.info.ModTime())/unit), limit) }
	case "-size":
		limit := p.next()
		number := strings.TrimRight(limit, "ckMG")
		unit := max(1, map[string]int64{"": 512, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}[limit[len(number):]])
		return func(v *visit) bool { return compare((v.info.Size()+unit-1)/unit, number) }
	case "-newer":
		p.next()
		return always
	}
	p.unknown = true
	return always
}

// compare reads +N as more than N, and -N as less.
func compare(value int64, limit string) bool {
	number, _ := strconv.ParseInt(limit, 10, 64)
	switch {
	case strings.HasPrefix(limit, "+"):
		return value > number
	case strings.HasPrefix(limit, "-"):
		return value < -number
	}
	return value == number
}

// matchesGlob matches as a case or a find does, where * crosses slashes.
func matchesGlob(glob, text string) bool {
	matches, _ := path.Match(strings.ReplaceAll(strings.ReplaceAll(glob, "[!", "[^"), "/", "\x00"), strings.ReplaceAll(text, "/", "\x00"))
	return matches
}
