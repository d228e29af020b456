// Package cursor is all that Airlock knows of Cursor, the editor and its command line. It comes from Cursor's
// documentation and its SDK: Cursor itself has not been run.
package cursor

import (
	_ "embed" // for the files beside this one

	"github.com/airlock-otel/airlock/internal/agent"
	"github.com/airlock-otel/airlock/internal/agent/payload"
	"github.com/airlock-otel/airlock/internal/event"
)

// Name is what `airlock hook` and the telemetry call the agent.
const Name = "cursor"

const usualFolder, program = ".cursor", "cursor-agent"

//go:embed strip.yaml
var stripProfile string

var tools = agent.Tools{
	Kinds: map[event.ActionKind][]string{
		event.Shell: {"shell"}, event.Read: {"read"}, event.Search: {"grep"}, event.List: {"glob", "ls"},
		event.Write: {"write"}, event.Fetch: {"webfetch"}, event.Delegate: {"task"},
	},
	// Delete is not among the kinds, since a tool of that name elsewhere may delete anything.
	Amend: func(tool string, action *event.Action) {
		if paths := event.NewAction(event.Read, action.Args).Paths; tool == "delete" && len(paths) == 1 {
			action.Kind, action.Changes = event.Write, []event.FileChange{{Path: paths[0], Delete: true}}
		}
	},
}

// Agent returns the facts.
func Agent() *agent.Agent {
	return &agent.Agent{
		Name: Name, Title: "Cursor", Programs: []string{program},
		Hooks: agent.Hooks{
			NewAdapter: func(string) agent.Adapter { return adapter{} }, Refusal: refusal,
			Notice:   func(message string) any { return map[string]any{"user_message": message} },
			AlsoRuns: []string{"claude-code"}, Sent: func(body payload.Object) bool { return body["cursor_version"] != nil || body["conversation_id"] != nil },
		},
		Tools: tools,
		Files: agent.Files{
			Folder: folder, UsualFolder: usualFolder, ProjectVariable: "CURSOR_PROJECT_DIR",
			OwnFolders: []string{usualFolder, "etc/cursor"},
			Entries: []string{
				"hooks.json", "mcp.json", "cli.json", "cli-config.json", "environment.json", "agents", "commands", "hooks", "plugins", "rules", "skills",
			},
			Anywhere:  []string{".cursorrules"},
			Manifests: []string{".cursor-plugin"},
			Guarded:   ".cursor/hooks.json .cursor/hooks .cursor/cli*.json .cursor/permissions.json .cursor/sandbox.json /etc/cursor",
			Autorun:   ".cursor/mcp.json",
			Logins:    "~/.cursor/auth.json ~/.config/cursor/auth.json",
		},
		Bypass: agent.Bypass{Flags: []string{"-f|--force|--yolo"}, Variables: []string{"cursor_config_dir"}},
		Limits: agent.Limits{Restrictions: "permissions.deny=*", Permissions: "permissions.allow=* permissions.deny="},
		Vocabulary: agent.Vocabulary{
			Keys:          []agent.Key{{Means: agent.BypassesPermissions, Paths: "approvalmode", Values: "unrestricted"}},
			Variables:     map[string]agent.Meaning{"CURSOR_CONFIG_DIR": agent.Preloads},
			PathVariables: `CURSOR_\w+`,
		},
		Telemetry: agent.Telemetry{StripProfile: stripProfile},
		Wiring:    agent.Wiring{Hooks: hookFiles(), Attach: attach},
	}
}
