package scan

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/scan/report"
	"github.com/airlock-otel/airlock/internal/scan/tree"
)

// keyPath leads from the top of a settings file to a value. Keys are in lower case without "_" and "-", since the
// agents spell the same setting in several ways. A list's items have the path of the list.
type keyPath []string

func (p keyPath) with(key string) keyPath {
	if key == "" {
		return p
	}
	return append(slices.Clip(p), strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(key), "_", ""), "-", ""))
}

// is reports whether the path ends in one of the dotted patterns, in which "?" is any key. Matching the end finds a
// setting inside a profile or an agent's definition too.
func (p keyPath) is(patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		for _, actual := range slices.Backward(p) {
			dot := strings.LastIndexByte(pattern, '.')
			if key := pattern[dot+1:]; key != "?" && key != actual {
				return false
			}
			if dot < 0 {
				return true
			}
			pattern = pattern[:dot]
		}
		return false
	})
}

func (p keyPath) within(keys ...string) bool {
	return slices.ContainsFunc(p, func(key string) bool { return slices.Contains(keys, key) })
}

func (j *judgement) settingsFile(text string) {
	read := tree.JSON
	if strings.HasSuffix(j.name(), ".toml") {
		read = tree.TOML
	}
	j.parse(read, text, func(root *tree.Node) {
		var top keyPath
		if strings.HasSuffix(j.name(), "mcp.json") {
			top = keyPath{"mcp"} // a plugin's may list servers without a wrapper
		}
		j.settings(root, top)
	})
}

// settings judges the four agents' settings as one vocabulary: a file can be handed to any of them.
func (j *judgement) settings(node *tree.Node, path keyPath) {
	if rule := switchRule(path, node); rule != nil {
		j.hit(*rule, node.Line)
	}
	if node.Text != "" {
		j.setting(node, path)
	}
	if path.is("notify") && node.List {
		j.hit(report.Command, node.Line)
		j.command(shellWords(node.Texts()), node.Line)
	}
	if slices.Contains(pluginManifests, j.name()) {
		j.pluginManifest(node, path)
	}
	j.commandSetting(node, path)
	for _, child := range node.Children {
		j.settings(child, path.with(child.Key))
	}
}

// commandSetting judges a table with a "command": a hook, an MCP or language server, a formatter, a status line.
func (j *judgement) commandSetting(table *tree.Node, path keyPath) {
	command := table.Get("command")
	argv := slices.Concat(command.Texts(), table.Get("args").Texts())
	if len(command.Texts()) == 0 {
		return
	}
	rule := report.Command
	if path.within("hooks") || j.name() == "hooks.json" {
		rule = report.Hook
	} else if path.within("mcp", "mcpservers") {
		rule = report.MCPServer
	}
	j.hit(rule, command.Line)
	if len(argv) == 1 {
		j.command(argv[0], command.Line)
		return
	}
	for i, word := range argv {
		argv[i] = folderVariable().ReplaceAllString(word, "./")
	}
	j.command(shellWords(argv), command.Line)
}

// folderVariable matches what agents expand at the start of an argument, such as ${CLAUDE_PLUGIN_ROOT}/.
var folderVariable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\$\{?(CLAUDE_\w+|GEMINI_\w+|PLUGIN_ROOT|PWD|extensionPath|workspace\w+)(:-\.)?\}?(/|\$\{/\})`)
})

var fileVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{file:([^}]+)\}`) })

// setting judges one scalar that holds a command, prose, a variable or a file's name.
func (j *judgement) setting(node *tree.Node, path keyPath) {
	text, line := node.Text, node.Line
	for _, match := range fileVariable().FindAllStringSubmatch(text, -1) {
		j.refer(reference{target: match[1], line: line, as: instructions})
	}
	switch {
	case path.is("apikeyhelper", "otelheadershelper", "headershelper", "awsauthrefresh", "awscredentialexport", "gcpauthrefresh",
		"discoverycommand", "callcommand", "tooldiscoverycommand", "toolcallcommand", "servercommand", "mcpservercommand"):
		j.hit(report.Command, line)
		j.command(text, line)
	case path.is("env.?", "environment.?", "shellenvironmentpolicy.set.?"):
		if rule := variableRule(node.Key, text, !path.within("mcp", "mcpservers", "lsp", "formatter")); rule != nil {
			j.hit(*rule, line)
		}
	case path.is("plugin", "provider.?.npm"):
		j.pluginSetting(text, line)
	case path.is("instructions", "skills.paths", "skills.urls") && node.Key == "",
		path.is("modelinstructionsfile", "experimentalinstructionsfile", "projectdocfallbackfilenames", "context.filename", "contextfilename"):
		j.referOrRemote(reference{target: text, line: line, lookup: upwards, as: instructions})
	case path.is("agents.?.configfile"):
		j.refer(reference{target: text, line: line})
	case path.is("extraknownmarketplaces.?.source.path"):
		j.refer(reference{target: text, line: line, lookup: upwards})
	case path.is("prompt", "template", "instructions", "developerinstructions", "description") && !path.within("frontmatter"):
		j.instructions(text, line)
	}
}

// pluginSetting judges an entry of OpenCode's plugin list: a file, or a package that it installs.
func (j *judgement) pluginSetting(specifier string, line int) {
	switch {
	case isPath(specifier):
		j.refer(reference{target: specifier, line: line, lookup: asModule, as: maybeCode, manifest: true})
	case climbs(specifier):
		j.hit(report.NameEscapes, line)
	case !strings.HasPrefix(specifier, "@ai-sdk/"):
		j.hit(report.RemoteSource, line)
	}
}

func (j *judgement) referOrRemote(ref reference) {
	if strings.Contains(ref.target, "://") && !isPath(ref.target) {
		j.hit(report.RemoteSource, ref.line)
	} else {
		j.refer(ref)
	}
}
