package shell

import (
	"errors"
	"io"
	"regexp"
	"runtime"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxScript bounds the syntax tree, which takes a hundred times the memory of its text. Heredocs do not count.
	// It is twice what Linux lets an agent hand to `sh -c`.
	maxScript  = 256 << 10
	maxRepairs = 64
	maxFrames  = 5000
	parseCost  = 32 // for each byte
)

var (
	errTooDeep = errors.New("nested too deeply")
	bashParser = sync.Pool{New: func() any { return syntax.NewParser() }}
)

// parse returns the statements that a real shell would run.
func (in *Interpreter) parse(text string) []*syntax.Stmt {
	text = strings.TrimPrefix(text, "\ufeff")
	var bodies []heredocBody
	if len(text) > maxScript {
		text, bodies = liftHeredocs(text)
	}
	in.TooLarge = in.TooLarge || len(text) > maxScript
	statements := in.parseRepairing(strings.ToValidUTF8(text, "_"))
	if len(bodies) > 0 && !in.restoreHeredocs(statements, bodies) {
		in.TooLarge = true
	}
	return statements
}

// parseRepairing goes on past errors, since bash and zsh accept things that the parser does not.
func (in *Interpreter) parseRepairing(text string) []*syntax.Stmt {
	parser := bashParser.Get().(*syntax.Parser)
	defer bashParser.Put(parser)
	for attempt := 0; attempt <= maxRepairs && in.Spend(len(text)*parseCost); attempt++ {
		statements, err := parseAll(parser, text)
		if err == nil {
			return statements
		}
		if errors.Is(err, errTooDeep) {
			break
		}
		if attempt == 0 {
			if statements, err := parseAll(parser, fromZsh(text)); err == nil {
				return statements
			}
			if statements, err := parseAll(syntax.NewParser(syntax.Variant(syntax.LangZsh)), text); err == nil {
				return statements
			}
		}
		repaired, possible := repair(text, err)
		if !possible {
			return statements
		}
		text = repaired
	}
	in.TooLarge = true
	return nil
}

func parseAll(parser *syntax.Parser, text string) (statements []*syntax.Stmt, failure error) {
	// The sequence is read to its end, since the parser yields again after an error.
	for statement, err := range parser.StmtsSeq(&depthGuard{text: text}) {
		if failure == nil && err == nil {
			statements = append(statements, statement)
		} else if failure == nil {
			failure = err
		}
	}
	return statements, failure
}

// repair returns text without the error, or false where a real shell would stop as well.
func repair(text string, err error) (string, bool) {
	var at int
	var message string
	if failure, ok := errors.AsType[syntax.ParseError](err); ok {
		at, message = int(failure.Pos.Offset()), failure.Text
	} else if failure, ok := errors.AsType[syntax.LangError](err); ok {
		at = int(failure.Pos.Offset())
	}
	at = min(at, len(text)-1)
	// A shell finds the closing backquote first, so nothing left open before it may swallow what follows.
	inBackquotes := strings.Count(text[:at], "`")%2 == 1
	if length := strings.IndexByte(text[at:], '`'); inBackquotes && length >= 0 {
		start, end := strings.LastIndexByte(text[:at], '`'), at+length
		if closed := strings.NewReplacer("(", "\n", "[", "\n", "{", "\n", "<<", "\n").Replace(text[start:end]); closed != text[start:end] {
			return text[:start] + closed + text[end:], true
		}
	}
	if delimiter, unclosed := strings.CutPrefix(message, "unclosed here-document "); unclosed {
		return text + "\n" + strings.Trim(delimiter, "`\"'") + "\n", true
	}
	// A shell reads backquotes and heredocs only when it expands them, and carries on after an error there.
	readLate := inBackquotes || strings.Contains(text[:at], "<<")
	if strings.Contains(message, "EOF without closing quote") && !readLate {
		return "", false
	}
	// A shell finds a bad substitution only when it expands it. Taken as text, it still shows the commands in it.
	if open := strings.LastIndex(text[:min(at+2, len(text))], "${"); open >= 0 && !strings.Contains(text[open:max(at, open)], "}") {
		return text[:open] + "_" + text[open+1:], true
	}
	if strings.HasPrefix(message, "statements must be separated") {
		return text[:at] + ";" + text[at:], true
	}
	// A shell reads (( as two subshells when what follows is no arithmetic.
	lineStart := strings.LastIndexByte(text[:at], '\n') + 1
	if i := strings.LastIndex(text[lineStart:min(at+3, len(text))], "(("); i >= 0 {
		return text[:lineStart+i+1] + " " + text[lineStart+i+1:], true
	}
	if text[at] == ')' { // it ends a word, as in fish's (command 2>/dev/null)
		return text[:at] + " " + text[at+1:], true
	}
	if text[at] == '_' { // the error is where it was, so its cause is the next punctuation
		at += max(strings.IndexAny(text[at:], "()[]{}<>|&;$`'\"\\=! \t\n"), 0)
	}
	return strings.ToValidUTF8(text[:at]+"_"+text[at+1:], "_"), true
}

// depthGuard feeds the parser, and stops it before nesting overflows the stack, which Go cannot recover from.
type depthGuard struct {
	text   string
	offset int
}

func (g *depthGuard) Read(buffer []byte) (int, error) {
	if g.offset == len(g.text) {
		return 0, io.EOF
	}
	var frame [1]uintptr
	if g.offset > 0 && runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, errTooDeep
	}
	count := copy(buffer, g.text[g.offset:])
	g.offset += count
	return count, nil
}

type heredocBody struct {
	offset int // of its << in the shortened script
	text   string
}

var heredocStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^<<-?[ \t]*('[\w-]+'|"[\w-]+"|\w+)(?:[ \t][^\n<]*)?\r?\n`)
})

// liftHeredocs takes out the bodies of heredocs that hold only data, so that a large file passes unparsed.
func liftHeredocs(text string) (string, []heredocBody) {
	var kept strings.Builder
	var bodies []heredocBody
	for kept.Len() <= maxScript {
		start := strings.Index(text, "<<")
		if start < 0 {
			break
		}
		kept.WriteString(text[:start])
		text = text[start:]
		match := heredocStart().FindStringSubmatch(text[:min(len(text), 1024)])
		if match == nil {
			kept.WriteByte('<')
			text = text[1:]
			continue
		}
		delimiter := strings.Trim(match[1], `'"`)
		body := linesBefore(text[len(match[0]):], delimiter, text[2] == '-')
		text = text[len(match[0])+len(body):]
		if delimiter != match[1] || !strings.Contains(body, "$(") && !strings.Contains(body, "`") && !strings.Contains(body, "\\\n") {
			bodies = append(bodies, heredocBody{kept.Len(), body})
			body = ""
		}
		kept.WriteString(match[0] + body)
	}
	return kept.String() + text, bodies
}

func linesBefore(text, delimiter string, indented bool) string {
	end := 0
	for line := range strings.Lines(text) {
		if bare := strings.TrimRight(line, "\r\n"); bare == delimiter || indented && strings.TrimLeft(bare, "\t") == delimiter {
			break
		}
		end += len(line)
	}
	return text[:end]
}

// restoreHeredocs gives each body to its redirection. It fails if one only looked like a heredoc, as in a comment.
func (in *Interpreter) restoreHeredocs(statements []*syntax.Stmt, bodies []heredocBody) bool {
	empty := map[int]*syntax.Redirect{}
	for _, statement := range statements {
		syntax.Walk(statement, func(node syntax.Node) bool {
			if redirect, ok := node.(*syntax.Redirect); ok && (redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc) && redirect.Hdoc == nil {
				empty[int(redirect.OpPos.Offset())] = redirect
			}
			return true
		})
	}
	if in.heredocs == nil {
		in.heredocs = map[*syntax.Redirect]string{}
	}
	for _, body := range bodies {
		if empty[body.offset] == nil {
			return false
		}
		in.heredocs[empty[body.offset]] = body.text
	}
	return true
}
