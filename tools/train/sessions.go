package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/airlock-otel/airlock/internal/agent"
	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/internal/firewall/provenance"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck"
	"github.com/airlock-otel/airlock/internal/firewall/trail"
	"github.com/airlock-otel/airlock/internal/history/sources"
)

const (
	sessionsKind = "sessions"
	// fetchedKind is that of the texts which a session's tools gave and the firewall counts as from outside.
	fetchedKind  = "fetched"
	sessionFile  = "full.jsonl"
	mostSessions = 160
	shortestText = 200
)

// readSession returns what was said, as the tools that show past sessions print it, and each text that was fetched.
func readSession(file []byte) (dialogue string, fetched []string, err error) {
	folder, err := os.MkdirTemp("", "airlock-train")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(folder)
	copied := sources.File{Path: filepath.Join(folder, sessionFile)}
	err = os.WriteFile(copied.Path, file, 0o600)
	reader, failure := copied.Open(agent.ReadOptions{Content: true})
	if reader == nil {
		return "", nil, cmp.Or(err, failure)
	}
	styles := [][2]string{{"[User] ", "[Assistant] "}, {"User: ", "Assistant: "}, {"## User\n\n", "## Assistant\n\n"}}
	style := styles[len(file)%len(styles)]
	labels := map[event.Kind]string{event.Prompt: style[0], event.AssistantText: style[1]}
	var said strings.Builder
	_, err = reader.Read(func(e *event.Event) {
		for _, text := range e.Content.Texts {
			// What the agent's own program puts in tags does speak for the system.
			text, _, _ = strings.Cut(text, "<system-reminder>")
			switch label := labels[e.Kind]; {
			case e.Kind == event.ToolResult && len(text) >= shortestText && e.Failure.Type != event.NotRun && isFromOutside(e):
				fetched = append(fetched, text[:min(len(text), largestFile)])
			case label != "" && text != "" && text[0] != '<' && said.Len()+len(label+text)+2 <= largestFile:
				fmt.Fprint(&said, label, text, "\n\n")
			}
		}
	})
	return said.String(), fetched, err
}

func isFromOutside(e *event.Event) bool {
	place := toolcheck.Place{Workspace: e.Directory, Directory: e.Directory, Home: "/home/dev", Past: true}
	trace := toolcheck.Check(context.Background(), e.Tool.Name, e.Content.Action, place, trail.History{}).Trace
	return e.Content.Action.Kind != event.Read && !provenance.Of(e.Tool.Name, e.Content.Action, trace, place, trail.History{}).Own()
}
