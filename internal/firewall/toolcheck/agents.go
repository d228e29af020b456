package toolcheck

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/agent"
	"github.com/airlock-otel/airlock/internal/agent/agents"
	"github.com/airlock-otel/airlock/internal/agent/places"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// withAgents returns a table of these globs and of some from each agent.
func withAgents(globs words.List, of func(agent.Files) string) func() *paths.Table {
	return sync.OnceValue(func() *paths.Table {
		own := agents.Gather(func(a *agent.Agent) []string { return []string{of(a.Files)} })
		return paths.NewTable(globs + " " + words.List(strings.Join(own, " ")))()
	})
}

// agentPatterns returns the command patterns that the agents add to the catalogue's rules, by rule.
func agentPatterns() map[string][]string {
	programs := strings.Join(agents.Gather(func(a *agent.Agent) []string { return a.Programs }), "|")
	switches := agents.Gather(func(a *agent.Agent) []string { return a.Bypass.Switches })
	variables := agents.Gather(func(a *agent.Agent) []string { return a.Bypass.Variables })
	assignments := func(names ...[]string) string { return " +" + strings.Join(slices.Concat(names...), "=*|") + "=*" }
	byRule := map[string][]string{
		"airlock.tamper": {programs + " +airlock_*=*"},
		"agent.bypass": {
			programs + assignments(switches, variables, []string{"home", "xdg_config_home"}),
			"export" + assignments(switches),
			"tmux send-keys +*" + strings.ReplaceAll(programs, "|", "*|*") + "*|" + paths.Gap + "tmux_pane› +y|yes|1|2",
		},
	}
	for _, a := range agents.All() {
		for id, patterns := range map[string][]string{"agent.bypass": a.Bypass.Flags, "agent.settings": a.Bypass.Reconfigure, "airlock.tamper": a.Bypass.Unwire} {
			for _, pattern := range patterns {
				byRule[id] = append(byRule[id], strings.Join(a.Programs, "|")+" "+pattern)
			}
		}
	}
	return byRule
}

// managesPlugins reports whether an agent's program is only told to manage its plugins or servers, and starts no session.
func managesPlugins(command *shell.Command) bool {
	const verbs words.List = "add list get install uninstall remove update marketplace details validate enable disable"
	options := shell.Parse(command.Args, "-s --scope")
	return len(command.Args) > 1 && words.List("plugin plugins extensions mcp").Has(command.Args[0].Text) && verbs.Has(command.Args[1].Text) &&
		command.Stdin.Text == "" && len(options.Flags) == len(options.Named("-s --scope --json")) && !strings.Contains(shell.Join(command.Args, "").Text, " ")
}

// Preset returns what a variable holds in an agent's shell, or "".
func (j *judge) Preset(name string) string {
	for _, a := range agents.All() {
		switch name {
		case "":
		case a.Files.FolderVariable:
			return j.places.Home + "/" + a.Files.UsualFolder
		case a.Files.ProjectVariable:
			return j.places.Workspace
		}
	}
	return ""
}

func postsHook(url string) bool {
	_, name, found := strings.Cut(url, "/v1/hooks/")
	return found && agents.Named(name) != nil
}

// Names knows the other names of the files that the rules guard, on this machine.
type Names struct {
	links func() *paths.Links
	moved func() map[string]*agent.Agent
}

// NewNames returns a finder. moved gives the agents' folders of settings that may be in unusual places.
func NewNames(moved func() map[string]*agent.Agent) *Names {
	return &Names{moved: moved, links: sync.OnceValue(func() *paths.Links {
		tables := []*paths.Table{airlockFiles(), credentials(), paths.NewTable(words.List(places.Globs()))()}
		for _, guarded := range pathRules() {
			tables = append(tables, guarded.table)
		}
		return paths.NewLinks(tables...)
	})}
}

func (n *Names) aliases(workspace, home string) []paths.Alias {
	aliases := n.links().In(home, home, home)
	if workspace != home {
		aliases = slices.Concat(aliases, n.links().In(workspace, workspace, ""))
	}
	for dir, a := range n.moved() {
		if dir, usual := paths.Abs("/", home, filepath.ToSlash(dir)), home+"/"+a.Files.UsualFolder; dir != usual {
			aliases = slices.Concat(aliases, n.links().In(dir, usual, home))
		}
	}
	return aliases
}

// NamesOf returns a path, what it leads to, and the other names of that.
func (p Place) NamesOf(name string) []string {
	m := p.newMap()
	name = paths.Abs("/", m.Home, filepath.ToSlash(name))
	names := append([]string{name, m.Follow(name)}, m.OtherNames(m.Follow(name))...)
	for i := range names {
		names[i] = filepath.FromSlash(paths.Native(names[i]))
	}
	return names
}

func (p Place) newMap() paths.Map {
	home := paths.Abs("/", "/", cmp.Or(p.Home, "/~"))
	workspace := paths.Abs("/", home, cmp.Or(p.Workspace, p.Directory, "/"+paths.Gap+"workspace›"))
	m := paths.Map{Workspace: workspace, Home: home, Temporary: paths.Abs("/", home, os.TempDir())}
	if p.Disk != nil && p.Disk.Folders != nil {
		m.Given = sync.OnceValue(func() (dirs []string) {
			for _, dir := range p.Disk.Folders() {
				dirs = append(dirs, paths.Abs(workspace, home, dir))
			}
			return dirs
		})
	}
	if p.Names != nil {
		m.Aliases = sync.OnceValue(func() []paths.Alias { return p.Names.aliases(workspace, home) })
	}
	return m
}
