package sources_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/airlock-otel/airlock/internal/agent"
	"github.com/airlock-otel/airlock/internal/agent/agents"
	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/internal/history/sources"
)

// The files in each agent's testdata/sessions are from a real run with a resume and, where the agent has them, a
// subagent, a compaction and a fork.
func recorded(t testing.TB, folder string) []sources.File {
	folders, _ := filepath.Glob("../../agent/" + folder + "/testdata/sessions")
	files, err := sources.Find(folders)
	require.NoError(t, err)
	require.NotEmpty(t, files)
	return files
}

func read(t testing.TB, file sources.File, options agent.ReadOptions) (events []event.Event, reading agent.Reading) {
	reader, err := file.Open(options)
	require.NoError(t, err)
	require.NotNil(t, reader, file.Path)
	reading, err = reader.Read(func(e *event.Event) { events = append(events, *e) })
	require.NoError(t, err)
	return events, reading
}

func TestTheTokensAreThoseThatTheModelServed(t *testing.T) {
	for folder, served := range map[string][4]int64{
		"claudecode": {12780, 678, 0, 15600}, "codex": {9450, 495, 108, 9000}, "geminicli": {11660, 616, 143, 13200}, "opencode": {9450, 495, 108, 9000},
	} {
		largest := map[string]event.Usage{}
		for _, file := range recorded(t, folder) {
			events, reading := read(t, file, agent.ReadOptions{})
			assert.Equal(t, agent.Reading{Position: reading.Position}, reading, file.Path)
			for _, e := range events {
				if e.Kind == event.ModelCall && e.Usage.Output >= largest[e.ID].Output {
					largest[e.ID] = e.Usage
				}
				assert.Equal(t, "/home/CANARY_USER/shop", e.Directory)
				assert.Equal(t, event.Content{Bytes: e.Content.Bytes}, e.Content, "content comes only on request")
			}
		}
		var sum [4]int64
		for _, u := range largest {
			sum = [4]int64{sum[0] + u.Input, sum[1] + u.Output, sum[2] + u.Reasoning, sum[3] + u.CacheRead}
		}
		assert.Equal(t, served, sum, folder)
	}
}

func TestContentComesInOrder(t *testing.T) {
	for _, folder := range []string{"claudecode", "codex", "geminicli", "opencode"} {
		var story []string
		for _, file := range recorded(t, folder) {
			events, _ := read(t, file, agent.ReadOptions{Content: true})
			for _, e := range events {
				text, command := strings.Join(e.Content.Texts, ""), e.Content.Action.Command
				switch {
				case e.Kind == event.Prompt && text == "CANARY_PROMPT", e.Kind == event.AssistantText && text == "CANARY_TEXT":
					story = append(story, text)
				case e.Kind == event.ToolCall && strings.HasSuffix(command, "exit 3"):
					story = append(story, command)
				case e.Kind == event.ToolResult && strings.HasSuffix(command, "exit 3"):
					assert.Contains(t, text, "CANARY_OUT")
					assert.Equal(t, new(3), e.Tool.ExitCode)
					story = append(story, e.Failure.Type)
				case e.Kind == event.ToolResult && len(e.Tool.Lines) > 0:
					assert.Equal(t, []event.LineCount{{Language: "go", Added: 1}}, e.Tool.Lines)
					story = append(story, "wrote")
				}
			}
		}
		assert.Equal(t, []string{"CANARY_PROMPT", "CANARY_TEXT", "echo CANARY_OUT; exit 3", event.NonzeroExit, "wrote"}, story, folder)
	}
}

func eachLineFile(t *testing.T, test func(owner *agent.Agent, path string, text []byte, whole []event.Event)) {
	for _, file := range recorded(t, "[cg]*") {
		owner, err := file.Agent()
		require.NoError(t, err)
		text, err := os.ReadFile(file.Path)
		require.NoError(t, err)
		path := filepath.Join(t.TempDir(), "copy.jsonl")
		require.NoError(t, os.WriteFile(path, text, 0o600))
		whole, _ := read(t, sources.File{Path: path}, agent.ReadOptions{})
		test(owner, path, text, whole)
	}
}

func TestAGrowingFileGivesTheSameEvents(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	eachLineFile(t, func(owner *agent.Agent, path string, text []byte, whole []event.Event) {
		var followed, restarted []event.Event
		var reading agent.Reading
		reader := owner.Sessions.Open(path, agent.ReadOptions{})
		for size := 0; size < len(text); {
			size = min(len(text), size+random.IntN(3000))
			require.NoError(t, os.WriteFile(path, text[:size], 0o600))
			_, err := owner.Sessions.Open(path, agent.ReadOptions{Skip: reading.Position}).Read(func(e *event.Event) { restarted = append(restarted, *e) })
			require.NoError(t, err)
			reading, err = reader.Read(func(e *event.Event) { followed = append(followed, *e) })
			require.NoError(t, err)
		}
		assert.Equal(t, whole, followed)
		assert.Equal(t, whole, restarted)
		assert.Equal(t, agent.Reading{Position: int64(len(text))}, reading)
	})
}

func TestABadLineLosesOnlyItselfAndIsCounted(t *testing.T) {
	eachLineFile(t, func(_ *agent.Agent, path string, text []byte, whole []event.Event) {
		first, rest, _ := bytes.Cut(text, []byte("\n"))
		bad := "\n" + string(first[:len(first)/2]) + "\n\x00\x00\n\n{\"a\":\"b}\n{\"type\":\"of_next_year\",\"uuid\":7}\n"
		spoiled := strings.ReplaceAll("\uFEFF"+string(first)+bad+string(rest)+`{"torn":`, "\n", "\r\n")
		require.NoError(t, os.WriteFile(path, []byte(spoiled), 0o600))
		events, reading := read(t, sources.File{Path: path}, agent.ReadOptions{})
		assert.Equal(t, whole, events)
		assert.Equal(t, agent.Reading{Position: reading.Position, Damaged: 3, Unknown: 1, Unfinished: true}, reading)
	})
}

func TestRowsOfBookkeepingAreNotTakenForANewerFormat(t *testing.T) {
	const at = `"timestamp":"2026-01-01T00:00:00Z"`
	for _, text := range []string{
		`{"type":"file-history-snapshot"}` + "\n" + `{"type":"file-history-delta",` + at + "}\n" + `{"type":"frame-link",` + at + "}\n",
		`{"type":"session_meta","payload":{"id":"a"}}` + "\n" + `{"type":"inter_agent_communication_metadata",` + at + "}\n",
	} {
		path := filepath.Join(t.TempDir(), "session.jsonl")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		_, reading := read(t, sources.File{Path: path}, agent.ReadOptions{})
		assert.Equal(t, agent.Reading{Position: int64(len(text))}, reading)
	}
}

func TestAnOlderDocumentOfGeminiCLI(t *testing.T) {
	path := filepath.Join(t.TempDir(), "session-1.json")
	text, _ := json.MarshalIndent(map[string]any{"sessionId": "s", "projectHash": "p", "messages": []any{
		map[string]any{"id": "1", "type": "user", "content": "Hello"},
		map[string]any{"id": "2", "type": "gemini", "model": "m", "tokens": map[string]int{"input": 10, "cached": 4, "output": 2}},
	}}, "", "  ")
	require.NoError(t, os.WriteFile(path, text, 0o600))
	events, _ := read(t, sources.File{Path: path}, agent.ReadOptions{})
	require.Len(t, events, 2)
	assert.Equal(t, event.Usage{Input: 6, CacheRead: 4, Output: 2}, events[1].Usage)
}

func TestOlderFilesOfCodexHaveOnlyRunningTotals(t *testing.T) {
	count := func(total, last int) string {
		return fmt.Sprintf(`{"timestamp":"2026-01-01T00:00:00Z","type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":%d},`+
			`"last_token_usage":{"input_tokens":%d}},"rate_limits":{"primary":{"used_percent":7.5,"window_minutes":300,"resets_at":1767225600}}}}`+"\n", total, last)
	}
	calls := map[string]int64{}
	for meta, rows := range map[string]string{
		`"id":"a"`:                      count(10, 10) + count(10, 10) + count(30, 20),
		`"id":"b","forked_from_id":"a"`: count(10, 10) + count(30, 20) + count(70, 40),
		`"id":"c"`:                      count(10, 10),
		`"id":"d","forked_from_id":"new","history_base":{}`: count(900, 500),
	} {
		path := filepath.Join(t.TempDir(), "rollout.jsonl")
		require.NoError(t, os.WriteFile(path, []byte(`{"type":"session_meta","payload":{`+meta+"}}\n"+rows), 0o600))
		events, _ := read(t, sources.File{Path: path}, agent.ReadOptions{})
		assert.Equal(t, event.Limit{Window: 5 * time.Hour, UsedPercent: 7.5, Resets: time.Unix(1767225600, 0)}, events[1].Limit)
		for _, e := range events {
			if e.Kind == event.ModelCall {
				calls[e.ID] = e.Usage.Input
			}
		}
	}
	assert.ElementsMatch(t, []int64{10, 20, 40, 10}, slices.Collect(maps.Values(calls)))
}

func TestNoLoginIsACandidate(t *testing.T) {
	folder := t.TempDir()
	for _, a := range agents.All() {
		for login := range strings.FieldsSeq(a.Files.Logins) {
			require.NoError(t, os.WriteFile(filepath.Join(folder, filepath.Base(login)), []byte(`{"projectHash":1}`), 0o600))
		}
	}
	files, err := sources.Find([]string{folder})
	require.NoError(t, err)
	assert.Empty(t, files)
}

func FuzzReaders(f *testing.F) {
	for _, file := range recorded(f, "[cg]*") {
		text, _ := os.ReadFile(file.Path)
		f.Add(text[:min(len(text), 6000)])
	}
	path := filepath.Join(f.TempDir(), "session.jsonl")
	f.Fuzz(func(t *testing.T, text []byte) {
		require.NoError(t, os.WriteFile(path, text, 0o600))
		for _, a := range agents.All() {
			if a.Sessions.Named != nil && a.Sessions.Named(filepath.Base(path)) {
				_, err := a.Sessions.Open(path, agent.ReadOptions{Content: len(text)%2 == 0}).Read(func(*event.Event) {})
				require.NoError(t, err)
			}
		}
	})
}
