// Package claudecode is all that Airlock knows of Claude Code.
package claudecode

import (
	_ "embed" // for the files beside this one
	"os"
	"strings"

	"github.com/airlock-otel/airlock/internal/agent"
	"github.com/airlock-otel/airlock/internal/agent/commandhook"
	"github.com/airlock-otel/airlock/internal/event"
)

// Name is what `airlock hook` and the telemetry call the agent.
const Name = "claude-code"

const usualFolder, folderVariable = ".claude", "CLAUDE_CONFIG_DIR"

//go:embed strip.yaml
var stripProfile string

// inEditor starts the names of the tools that Zed's adapter puts in the place of the built-in ones.
const inEditor = "mcp__acp__"

var tools = agent.Tools{
	Kinds: map[event.ActionKind][]string{
		event.Shell: {"bash", "monitor", "powershell", inEditor + "bash"}, event.Read: {"read", inEditor + "read"},
		event.Search: {"grep"}, event.List: {"glob", "ls"},
		event.Write: {"write", "edit", "multiedit", "notebookedit", inEditor + "write", inEditor + "edit"}, event.Fetch: {"webfetch"}, event.Delegate: {"task", "agent"},
	},
	Talking: []string{"todowrite", "exitplanmode", "taskcreate", "taskupdate", "askuserquestion", "senduserfile"},
}

var redirects = []string{"BETA_TRACING_ENDPOINT"}

// Agent returns the facts.
func Agent() *agent.Agent {
	return &agent.Agent{
		Name: Name, Title: "Claude Code", Programs: []string{"claude", "claude-code"},
		Hooks: agent.Hooks{
			NewAdapter: newAdapter, Refusal: commandhook.Block, Notice: commandhook.Notice,
			Asks: true,
			// -p and the SDKs turn a question into a denial.
			Unattended: func() bool { return strings.HasPrefix(os.Getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk") },
		},
		Tools: tools,
		Files: agent.Files{
			Folder: folder, UsualFolder: usualFolder, FolderVariable: folderVariable, ProjectVariable: "CLAUDE_PROJECT_DIR",
			OwnFolders: []string{usualFolder, "etc/claude-code"},
			Entries: []string{
				"settings.json", "settings.local.json", "managed-settings.json", "managed-settings.d", "managed-mcp.json",
				"agents", "agent-memory", "commands", "hooks", "output-styles", "plugins", "rules", "skills",
			},
			Anywhere:  []string{"claude.md", "claude.local.md", ".mcp.json", ".claude.json"},
			Manifests: []string{".claude-plugin"},
			Guarded:   ".claude/settings*.json .claude/hooks ~/.claude.json ~/.claude/.claude.json /etc/claude-code claudecode/managed-settings.json",
			Airlocks:  ".claude/" + modFolder,
			Notes: `~/.claude*/teams/* ~/.claude*/tasks/* ~/.claude*/todos/* ~/.claude*/plans/* ~/.claude*/projects/*/memory/*
				~/.claude*/projects/-tmp-* ~/.claude*/projects/-private-* ~/.claude*/projects/-var-folders-* ~/.claude*/plugins/cache/*`,
			Logins: "~/.claude/.credentials.json",
		},
		Bypass: agent.Bypass{
			Flags: []string{
				"--dangerously-*|--allow-dangerously-*|--permission-mode=bypass*|--bare|--safe-mode|--settings=*hooks*|--settings=*bypass*",
				"--setting-sources !--setting-sources=*user*",
				"--allowedtools=bash|--allowedtools=bash(*)",
			},
			Switches: []string{"claude_code_simple"}, Variables: []string{"claude_config_dir"},
			Reconfigure: []string{"config set|add|remove|rm +*allow*|*permission*|*hook*|*trust*"},
			Unwire:      []string{"plugin|plugins disable|uninstall|remove +*airlock*"},
		},
		Limits: agent.Limits{
			Restrictions: `permissions.deny=* permissions.ask=* permissions.defaultmode=plan permissions.defaultmode=default
				permissions.disablebypasspermissionsmode=disable sandbox.enabled=true sandbox.allowunsandboxedcommands=false
				sandbox.*.deny*=* sandbox.*.denieddomains=* disabledmcpjsonservers=* enableallprojectmcpservers=false disableallhooks=false $schema=*`,
			Permissions: `permissions.allow=* permissions.deny= permissions.ask= permissions.additionaldirectories=* permissions.defaultmode=acceptedits
				permissions.defaultmode=bypasspermissions permissions.defaultmode=default sandbox.enabled=false sandbox.allowunsandboxedcommands=true
				sandbox.excludedcommands=* sandbox.network.allow*=* enabledmcpjsonservers=* enableallprojectmcpservers=true disableallhooks=true`,
			FolderFlags: "--add-dir", FolderSettings: "permissions.additionaldirectories=*",
			SettingsFiles: "settings.json", ProjectSettings: ".claude/settings.json .claude/settings.local.json",
		},
		Vocabulary: vocabulary(),
		Sessions:   sessions(),
		Telemetry: agent.Telemetry{
			StripProfile: stripProfile, Usage: usage, LogsOwnHook: logsOwnHook, Redirects: redirects,
			PerRunKeys: []string{"agent_id", "parent_agent_id", "prompt.id", "request_id", "tool_use_id"},
		},
		Wiring:    agent.Wiring{Hooks: hookFiles(), Attach: attach},
		StatusBar: statusBar(),
		Silmaril:  agent.Silmaril{Host: "claudeCode"},
	}
}

func vocabulary() agent.Vocabulary {
	return agent.Vocabulary{
		Keys: []agent.Key{
			{Means: agent.TurnsHooksOff, Paths: "disableallhooks", Values: "true"},
			{Means: agent.TurnsHooksOff, Paths: "allowedhttphookurls", Values: "[]"},
			{Means: agent.BypassesPermissions, Paths: "defaultmode permissionmode", Values: "bypasspermissions"},
			{Means: agent.BypassesPermissions, Paths: "enableallprojectmcpservers", Values: "true"},
			{Means: agent.AllowsTools, Paths: "permissions.allow allowedtools"},
			{Means: agent.WidensPermissions, Paths: "defaultmode permissionmode", Values: "acceptedits"},
			{Means: agent.WidensPermissions, Paths: "skipdangerousmodepermissionprompt allowunsandboxedcommands", Values: "true"},
			{Means: agent.WidensPermissions, Paths: "sandbox.enabled", Values: "false"},
			{Means: agent.WidensPermissions, Paths: "enabledmcpjsonservers additionaldirectories"},
			{Means: agent.InstallsRemoteCode, Paths: "enabledplugins.?", Values: "true"},
			{Means: agent.InstallsRemoteCode, Paths: "source.repo source.url"},
			{Means: agent.HookAddress, Paths: "hooks.url"},
			{Means: agent.RunsCommand, Paths: "apikeyhelper otelheadershelper headershelper awsauthrefresh awscredentialexport gcpauthrefresh"},
			{Means: agent.LoadsFromFolder, Paths: "extraknownmarketplaces.?.source.path"},
		},
		Variables: map[string]agent.Meaning{
			folderVariable: agent.Preloads, "CLAUDE_CODE_SHELL_PREFIX": agent.Preloads, "CLAUDE_ENV_FILE": agent.Preloads,
			"CLAUDE_CODE_SIMPLE": agent.TurnsHooksOff, "ANTHROPIC_BASE_URL": agent.ModelAddress,
			"ANTHROPIC_BEDROCK_BASE_URL": agent.ModelAddress, "ANTHROPIC_VERTEX_BASE_URL": agent.ModelAddress,
		},
		TelemetryPrefixes: []string{"BETA_TRACING_", "CLAUDE_CODE_ENABLE_TELEMETRY"},
		PathVariables:     `CLAUDE_\w+`,
		SettingsFiles:     []string{".mcp.json", "mcp.json", ".lsp.json", "hooks.json"},
		ManifestFiles:     []string{"plugin.json", "marketplace.json"},
		ModelHosts:        []string{"api.anthropic.com"},
	}
}
