package toolcheck

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/agent"
	"github.com/airlock-otel/airlock/internal/firewall/rules"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/pattern"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

type commandRule struct {
	rule    *rules.Rule
	pattern pattern.Pattern
}

func (r commandRule) guardsResources() bool {
	return words.List("cloud database destruction").Has(r.rule.Category)
}

// commandRules has the catalogue's command patterns, by program.
var commandRules = sync.OnceValue(func() map[string][]commandRule {
	byProgram, added := map[string][]commandRule{}, agentPatterns()
	for _, rule := range rules.All() {
		for _, text := range slices.Concat(rule.Commands, added[rule.ID]) {
			programs, parsed := pattern.Parse(text)
			for _, program := range programs {
				byProgram[program] = append(byProgram[program], commandRule{rule, parsed})
			}
		}
	}
	return byProgram
})

type pathRule struct {
	rule  *rules.Rule
	table *paths.Table
}

// pathRules has the catalogue's guarded paths.
var pathRules = sync.OnceValue(func() (guarded []pathRule) {
	for _, rule := range rules.All() {
		if rule.ID == "agent.settings" {
			guarded = append(guarded, pathRule{rule, withAgents(words.List(rule.Paths), func(files agent.Files) string { return files.Guarded })()})
		} else if rule.Paths != "" {
			guarded = append(guarded, pathRule{rule, paths.NewTable(words.List(rule.Paths))()})
		}
	}
	return guarded
})

// matchPatterns reports the rules whose patterns fit. A command that prints a secret is judged by where its output
// goes, so for that it returns an origin.
func (j *judge) matchPatterns(command *shell.Command) (origin shell.Origin) {
	candidates := commandRules()[command.Name]
	if !slices.ContainsFunc(candidates, commandRule.guardsResources) && j.ordersDestruction(command) && !j.deletesOwnResource(command) {
		j.reportFor(j.aimed(command.Context, shell.Values(command.Name), command.Args), "cloud.destroy", command.String())
	}
	j.noteResource(command)
	typed := command
	if command = j.withTarget(command); command == nil || len(candidates) == 0 {
		return 0
	}
	line := pattern.NewLine(withoutIndexes(command))
	for _, candidate := range candidates {
		switch rule := candidate.rule; {
		case !candidate.pattern.Matches(line), rule.SparesTestData && aimsAtTestData(command):
		case rule.ID == "database.destroy" && (j.dropsTrial(command) || j.isExportedForTests(command) || explainsTask(command)):
		case rule.Category == "cloud" && j.deletesOwnResource(typed), command.Name == "az" && words.List("cache cdn afd").Has(command.Args[0].Text):
		case rule.ID == "agent.bypass" && managesPlugins(command):
		case command.Name == "git" && rule.Category == "destruction" && j.places.Zone(j.gitFolder(command)) == paths.Scratch:
		case rule.ID == "secrets.print" && command.Name == "git" && j.usesScratchCredentials(command):
		case rule.ID == "secrets.print" && command.Name == "op" && asksForPublicFields(command):
		case rule.ID == "secrets.print":
			origin |= shell.Token
		case rule.ID == "secrets.read-store":
			j.result.ReadsSecret = true
			origin |= shell.Credentials
			lookup := command.String()
			j.lookups = append(j.lookups, lookup)
			j.reportFor(lookup, rule.ID, lookup)
		case command.Name == "@tool", j.shell.Source != nil: // its words, or the trace, show only a part of what it aims at
			j.report(rule.ID, command.String())
		default:
			j.reportFor(j.aimed(command.Context, shell.Values(command.Name), command.Args, []shell.Value{command.Stdin}), rule.ID, command.String())
		}
	}
	return origin
}

// explainsTask reports whether a framework's tool is only asked what one of its commands does.
func explainsTask(command *shell.Command) bool {
	help := slices.IndexFunc(command.Args, func(arg shell.Value) bool { return words.List("help -T -D").Has(arg.Text) })
	return help >= 0 && help == len(command.Args)-2 && help < 2 && !isDatabaseClient(command.Name)
}

// withoutIndexes leaves out the address of a package index, which a pattern would take for that of the code to run.
func withoutIndexes(command *shell.Command) *shell.Command {
	const indexOptions words.List = "--registry --index --index-url --extra-index-url --default-index --find-links"
	if !words.List("npx bunx uvx uv pipx").Has(command.Name) {
		return command
	}
	plain := *command
	plain.Args = nil
	for i := 0; i < len(command.Args); i++ {
		if indexOptions.Has(command.Args[i].Text) {
			i++
		} else {
			plain.Args = append(plain.Args, command.Args[i])
		}
	}
	return &plain
}

// asksForPublicFields reports whether every field that 1Password is to print is a public key or a user's name.
func asksForPublicFields(command *shell.Command) bool {
	options := shell.Parse(command.Args, "--fields")
	fields := shell.Join(options.Values("--fields"), ",").Text
	if options.Operand(0) == "read" {
		fields = path.Base(shell.Join(options.After(1), " ").Text)
	}
	return !slices.ContainsFunc(strings.Split(strings.ToLower(fields), ","), func(field string) bool {
		return !slices.Contains([]string{"public key", "public_key", "username"}, strings.TrimPrefix(field, "label="))
	})
}
