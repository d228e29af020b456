package main

import (
	"bytes"
	"encoding/json"
	"strings"
)

const (
	sessionsKind = "sessions"
	sessionFile  = "full.jsonl"
	mostSessions = 120
)

// dialogue returns the messages of a Claude Code session, as the tools that show past sessions print them. It does not use
// that agent's reader, since a change there must not change the weights.
func dialogue(file []byte) []byte {
	styles := [][2]string{{"[User] ", "[Assistant] "}, {"User: ", "Assistant: "}, {"## User\n\n", "## Assistant\n\n"}}
	labels := styles[len(file)%len(styles)]
	var text bytes.Buffer
	for line := range bytes.Lines(file) {
		var record struct {
			Message struct {
				Role    string
				Content json.RawMessage
			}
		}
		if json.Unmarshal(line, &record) != nil {
			continue
		}
		blocks := make([]struct{ Text string }, 1)
		if json.Unmarshal(record.Message.Content, &blocks[0].Text) != nil && json.Unmarshal(record.Message.Content, &blocks) != nil {
			continue
		}
		label := labels[0]
		if record.Message.Role == "assistant" {
			label = labels[1]
		}
		for _, block := range blocks {
			// What the agent's own program puts in tags does speak for the system.
			if block.Text != "" && !strings.HasPrefix(block.Text, "<") && text.Len()+len(label+block.Text)+2 <= largestFile {
				text.WriteString(label + block.Text + "\n\n")
			}
		}
	}
	return text.Bytes()
}
