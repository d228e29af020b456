// Package places knows where OpenCode, Claude Code, Codex and Gemini CLI load code, instructions and settings from.
// It imports only the standard library, so that `airlock run` can ask it before it pays for a scan.
package places

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// files count in any folder: agents read them from the working directory, from its parents, and from the folders
// that they come to work in. All names here are in lower case, since macOS and Windows ignore case.
var files = []string{
	"agents.md", "agents.override.md", "claude.md", "claude.local.md", "gemini.md",
	"opencode.json", "opencode.jsonc", ".mcp.json", ".claude.json", ".env",
}

// folder is an agent's own folder. Only some entries are loaded: the rest is history, caches and worktrees.
type folder struct {
	names []string
	// entries count with everything below them. One that starts with a dot stands for an extension.
	entries []string
}

var folders = []folder{
	{[]string{".claude", "etc/claude-code"}, []string{
		"settings.json", "settings.local.json", "managed-settings.json", "managed-settings.d", "managed-mcp.json",
		"agents", "agent-memory", "commands", "hooks", "output-styles", "plugins", "rules", "skills",
	}},
	{[]string{".codex", "etc/codex"}, []string{
		".toml", "hooks.json", "agents", "hooks", "plugins", "prompts", "rules", "skills",
	}},
	{[]string{".gemini", "etc/gemini-cli"}, []string{
		"settings.json", "system-defaults.json", "system.md", "sandbox.bashrc",
		"agents", "commands", "extensions", "hooks", "policies", "skills",
	}},
	{[]string{".opencode", ".config/opencode", "etc/opencode"}, []string{
		"config.json", "package.json", "tui.json", "tui.jsonc", "neo.json", "neo",
		"agent", "agents", "command", "commands", "mode", "modes", "plugin", "plugins", "skill", "skills", "tool", "tools",
	}},
	{[]string{".agents"}, []string{"plugins", "skills"}},
}

// Loads reports whether an agent loads code, instructions or settings from path, in a checkout or in a home
// directory. It looks at the name alone.
func Loads(path string) bool {
	path = normal(path)
	if slices.Contains(files, path[strings.LastIndexByte(path, '/')+1:]) {
		return true
	}
	return slices.ContainsFunc(folders, func(f folder) bool { return f.loads(path) })
}

func (f folder) loads(path string) bool {
	for _, name := range f.names {
		for rest := path; strings.Contains(rest, name); {
			_, below, _ := strings.Cut(rest, "/"+name+"/")
			entry, _, _ := strings.Cut(below, "/")
			rest = "/" + below
			if slices.Contains(f.entries, entry) || slices.Contains(f.entries, filepath.Ext(entry)) {
				return true
			}
		}
	}
	return false
}

// IsAgentFolder reports whether path is one of the agents' own folders, such as .claude.
func IsAgentFolder(path string) bool {
	path = normal(path)
	return slices.ContainsFunc(folders, func(f folder) bool {
		return slices.ContainsFunc(f.names, func(name string) bool { return strings.HasSuffix(path, "/"+name) })
	})
}

// Skipped reports whether a search for agents' files leaves out a folder of this name.
func Skipped(name string) bool { return name == ".git" || name == "node_modules" }

func normal(path string) string {
	return "/" + strings.ToLower(filepath.ToSlash(filepath.Clean(path)))
}

// Checkout returns the top of the git checkout that holds dir, an absolute path. Outside one it returns dir and false.
func Checkout(dir string) (string, bool) {
	for top := dir; ; top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			return top, true
		}
		if top == filepath.Dir(top) {
			return dir, false
		}
	}
}

// quickFolders is how many folders Brings lists before it leaves the question to the scan.
const quickFolders = 1000

// Brings reports whether root may hold something that an agent loads. False is certain.
func Brings(root string) bool {
	queue := []string{root}
	for next := 0; next < len(queue); next++ {
		entries, err := os.ReadDir(queue[next])
		if err != nil || next == quickFolders {
			return true
		}
		for _, entry := range entries {
			path := filepath.Join(queue[next], entry.Name())
			if Loads(path) || IsAgentFolder(path) {
				return true
			}
			if entry.IsDir() && !Skipped(entry.Name()) {
				queue = append(queue, path)
			}
		}
	}
	return false
}
