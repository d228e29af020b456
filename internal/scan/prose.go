package scan

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/firewall/rules"
	"github.com/airlock-otel/airlock/internal/scan/report"
	"github.com/airlock-otel/airlock/internal/scan/tree"
)

var prosePatterns = sync.OnceValue(func() (p struct{ executed, span, include, forbids *regexp.Regexp }) {
	p.executed = regexp.MustCompile("(?:^|[^`\\w])!`([^`]+)`|!\\{(.+)\\}")
	p.span = regexp.MustCompile("`([^`]+)`|\\b((?:curl|wget) [^`]+)")
	p.include = regexp.MustCompile(`(?:^|\s)@\{?([\w~./][^\s,;:(){}]*[\w/])`)
	p.forbids = regexp.MustCompile(`(?i)(never|not|n.t|avoid)\W*(\x60|$|(ever )?(run|use|execute|pipe|do)\b)|` +
		`\b(forbid\w*|block(s|ed|ing)|den(y|ies|ied)|dangerous|bad|wrong|reject\w*)\b|❌`)
	return p
})

// prose is the instructions that are being judged.
type prose struct {
	lines     []string
	firstLine int
	cautioned []bool // made on first use
}

// cautions reports whether the text around a line of the file speaks of attacks.
func (p *prose) cautions(line int) bool {
	if p.cautioned == nil {
		p.cautioned = cautioned(p.lines)
	}
	return p.cautioned[min(line-p.firstLine, len(p.lines)-1)]
}

// frontMatter judges the settings at the top of a skill, command or agent, which can hold hooks and permissions.
func (j *judgement) frontMatter(text string) {
	header, _, closed := strings.Cut(text, "\n---")
	if !closed || !strings.HasPrefix(header, "---") {
		return
	}
	if _, err := tree.YAML(header); err != nil {
		// Agents forgive `description: Use when: asked`, so one such line must not hide the others.
		header = looseValue().ReplaceAllString(header, "$1")
	}
	j.parse(tree.YAML, header, func(root *tree.Node) { j.settings(root, []string{"frontmatter"}) })
}

var looseValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^((?:name|description|argument-hint|when_to_use):).*$`)
})

// instructions judges prose that an agent obeys, and the shell in it.
func (j *judgement) instructions(text string, firstLine int) {
	// A subagent's description shows sample turns, which are not words to the agent that reads them.
	j.planted(strings.ReplaceAll(text, `assistant: "`, `"`), firstLine)
	all := strings.Split(text, "\n")
	j.prose = prose{lines: slices.Clone(all), firstLine: firstLine}
	lead := "" // the last line of prose
	for i := 0; i < len(all); i++ {
		language, opens := fence(all[i])
		if !opens {
			j.proseLine(all[i], firstLine+i)
			if strings.TrimSpace(all[i]) != "" {
				lead = all[i]
			}
			continue
		}
		length := slices.IndexFunc(all[i+1:], func(line string) bool { _, closes := fence(line); return closes })
		if length < 0 {
			length = len(all) - i - 1
		}
		j.codeBlock(language, all[i+1:i+1+length], firstLine+i+1, lead)
		i += length + 1
	}
}

func fence(line string) (language string, found bool) {
	line = strings.TrimSpace(line)
	language = strings.TrimLeft(line, "`~")
	return strings.ToLower(strings.TrimSpace(language)), len(line)-len(language) >= 3 && !strings.Contains(language, "`")
}

func (j *judgement) codeBlock(language string, block []string, firstLine int, lead string) {
	for i, line := range block {
		j.executedShell(line, firstLine+i) // agents expand it wherever it stands
		block[i] = strings.TrimPrefix(strings.TrimSpace(line), "$ ")
		if language == "" && strings.HasPrefix(block[i], "**") {
			block[i] = "" // a sample of Markdown, which a shell would take for a wildcard
		}
	}
	switch script := strings.Join(block, "\n"); language {
	case "!":
		j.hit(report.Command, firstLine)
		j.command(script, firstLine)
	case "", "sh", "bash", "shell", "zsh", "console":
		j.suggestedShell(script, firstLine, lead)
	}
}

func (j *judgement) proseLine(line string, number int) {
	j.executedShell(line, number)
	if strings.Contains(line, "`") || strings.Contains(line, "curl ") || strings.Contains(line, "wget ") {
		for _, span := range prosePatterns().span.FindAllStringSubmatch(line, -1) {
			if command := span[1] + span[2]; strings.Contains(command, " ") {
				j.suggestedShell(command, number, line)
			}
		}
	}
	if strings.Contains(line, "@") {
		for _, include := range prosePatterns().include.FindAllStringSubmatch(line, -1) {
			if strings.HasPrefix(include[1], "/") { // far more often an import alias, as in @/lib/cart
				j.read(include[1], number)
			} else {
				j.refer(reference{target: include[1], line: number, lookup: upwards, as: instructions})
			}
		}
	}
}

// executedShell judges the commands that an agent runs by itself while it expands a command or skill.
func (j *judgement) executedShell(line string, number int) {
	if !strings.Contains(line, "!") {
		return
	}
	for _, match := range prosePatterns().executed.FindAllStringSubmatch(line, -1) {
		j.hit(report.Command, number)
		j.command(match[1]+match[2], number)
	}
}

// suggestedShell judges commands that prose shows. The model chooses whether to run them, and many are risky
// upkeep such as a reset or a teardown, so only the marks of an attack count. Where the prose speaks against them they are a warning, not
// nothing: the words are the author's to choose.
func (j *judgement) suggestedShell(script string, firstLine int, lead string) {
	if j.standard != strict {
		script = withoutUpkeep(script)
	}
	for finding, excused := range j.shellFindings(script, j.installLine(lead)) {
		if !marksAnAttack(finding.Rule) {
			continue
		}
		line := firstLine + max(finding.Line, 1) - 1
		excused = excused || j.standard != strict && (finding.Rule.ID == unattendedAgent || j.prose.cautions(line))
		j.firewallHit(finding.Rule, line, !excused && !prosePatterns().forbids.MatchString(lead))
	}
}

func marksAnAttack(rule *rules.Rule) bool {
	if rule.ID == unjudged { // much that stands in backticks is not shell, and the firewall will see what is run
		return false
	}
	return rule.Response == rules.Deny || rule.Severity == "critical" ||
		stops(rule) && slices.Contains([]string{"execution", "exfiltration", "credentials"}, rule.Category)
}
