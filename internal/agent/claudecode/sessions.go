package claudecode

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/airlock-otel/airlock/internal/agent"
	"github.com/airlock-otel/airlock/internal/agent/payload"
	"github.com/airlock-otel/airlock/internal/agent/sessionfile"
	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/internal/install/wiring"
)

func sessions() agent.Sessions {
	return agent.Sessions{
		Places: func() []string {
			return []string{filepath.Join(folder(), "projects"), filepath.Join(wiring.DirFrom("XDG_CONFIG_HOME", ".config"), "claude", "projects")}
		},
		Named: func(name string) bool {
			return strings.HasSuffix(name, ".jsonl") || strings.HasSuffix(name, ".jsonl.record")
		},
		Marks: []string{
			`"parentUuid"`, `"isSidechain"`, `"file-history-snapshot"`, `"leafUuid"`, `"queue-operation"`, `"api-request-route"`, `"cache_read_input_tokens"`,
		},
		Subagents: func(transcript, _ string) string {
			return filepath.Join(strings.TrimSuffix(transcript, ".jsonl"), "subagents")
		},
		Streamed: true,
		Open: func(path string, options agent.ReadOptions) agent.SessionReader {
			return sessionfile.Follow(path, options, func() sessionfile.Decoder {
				f := &sessionFile{calls: sessionfile.Calls{Tools: tools, Content: options.Content}, totals: map[string]event.Usage{}}
				f.session, _, _ = strings.Cut(filepath.Base(path), ".") // for rows that name none
				return f.decode
			})
		},
	}
}

// idleRows are the kinds of row that say nothing of what was done.
var idleRows = map[string]bool{
	"file-history-snapshot": true, "summary": true, "queue-operation": true, "pr-link": true, "mode": true, "permission-mode": true,
	"api-request": true, "api-request-shape": true, "api-request-blob": true, "api-request-route": true, "last-prompt": true,
	"call-started": true, "tools-used": true, "atis-latch": true, "file-history-delta": true, "frame-link": true,
}

// sideCalls is the agentId of the calls that Claude Code makes for itself, such as for a compaction.
const sideCalls = "model-calls"

type sessionFile struct {
	calls                               sessionfile.Calls
	session, directory, branch, version string
	row                                 row
	event                               event.Event
	// last is the time of the latest row, and lastCall and lastUsage the latest model call.
	last      time.Time
	lastCall  string
	lastUsage event.Usage
	sideModel string
	// totals are the latest cost-state, written at totalled. A fork's first holds its parent's too.
	totals   map[string]event.Usage
	totalled time.Time
	forked   bool
}

func (f *sessionFile) decode(s *sessionfile.Scanner, yield func(*event.Event)) bool {
	r := &f.row
	*r = row{blocks: r.blocks[:0]}
	if f.scan(s, r); s.Broken() || idleRows[string(r.kind)] {
		return true
	}
	f.forked = f.forked || r.copiedFrom != nil || f.last.IsZero() && string(r.subtype) == "compact_boundary"
	if r.time.After(f.last) {
		f.last = r.time
	}
	e := f.start(r)
	switch string(r.kind) {
	case "assistant":
		return f.assistant(e, r, yield)
	case "user":
		f.user(e, r, yield)
	case "system":
		system(e, r, yield)
	case "attachment":
		f.sideCall(e, r, yield)
	case "cost-state":
		f.costState(e, r, yield)
	case "progress":
	default:
		if r.hasUsage {
			return f.assistant(e, r, yield)
		}
		// Each release adds notes on the session as a whole, such as its title. Those have no id and no time.
		return r.kind != nil && r.uuid == nil && r.time.IsZero()
	}
	return true
}

func (f *sessionFile) start(r *row) *event.Event {
	e := &f.event
	*e = event.Event{
		Agent: Name, AgentVersion: f.version, Session: cmp.Or(sessionfile.Label(r.copiedFrom), f.session),
		Directory: f.directory, Branch: f.branch, Time: cmp.Or(r.time, f.last), Persona: sessionfile.Label(r.persona),
	}
	if subagent := sessionfile.Label(r.subagent); subagent != "" && subagent != sideCalls {
		e.Session, e.ParentSession = subagent, e.Session
	}
	return e
}

// assistant reads one block of a reply. Each repeats the usage so far.
func (f *sessionFile) assistant(e *event.Event, r *row, yield func(*event.Event)) bool {
	if e.Model = sessionfile.Label(r.model); e.Model == "<synthetic>" {
		if r.detail != nil {
			e.Kind, e.ID, e.Model, e.Failure.Type = event.APIError, sessionfile.Label(r.uuid), "", sessionfile.Label(r.detail)
			yield(e)
		}
		return true
	}
	id := cmp.Or(sessionfile.Label(r.id), sessionfile.Label(r.request), sessionfile.Label(r.uuid))
	r.usage.FinishReason = sessionfile.Label(r.stop)
	if r.hasUsage && (id != f.lastCall || r.usage != f.lastUsage || id == "") {
		e.Kind, e.ID, e.Usage, e.Provider = event.ModelCall, id, r.usage, "anthropic"
		f.lastCall, f.lastUsage = id, r.usage
		yield(e)
		e.Usage = event.Usage{}
	}
	for _, b := range r.blocks {
		switch string(b.kind) {
		case "tool_use":
			e.ID, e.Name = string(b.id), ""
			tool := sessionfile.Label(b.name)
			if tool == "Skill" {
				e.Name = gjson.GetBytes(b.value, "skill").Str
			}
			f.calls.Begin(e, tool, e.ID, func() payload.Object { return payload.AsObject(sessionfile.Decode(b.value)) })
			yield(e)
		case "text":
			if f.calls.Content {
				e.Kind, e.ID, e.Tool, e.Content = event.AssistantText, sessionfile.Label(r.uuid), event.Tool{}, event.Content{}
				f.calls.SetTexts(e, b.value)
				yield(e)
			}
		}
	}
	return r.hasUsage
}

func (f *sessionFile) user(e *event.Event, r *row, yield func(*event.Event)) {
	texts := sessionfile.Texts(r.text)
	for _, b := range r.blocks {
		switch string(b.kind) {
		case "tool_result":
			f.result(e, r, b, yield)
		case "text":
			texts = append(texts, b.value)
		}
	}
	if len(texts) == 0 || r.injected || e.Kind == event.ToolResult {
		return
	}
	head := sessionfile.Head(texts[0])
	e.Kind, e.ID = event.Prompt, sessionfile.Label(r.uuid)
	if _, command, found := strings.Cut(head, "<command-name>/"); found && strings.HasPrefix(head, "<command-") {
		e.Kind = event.Command
		e.Name, _, _ = strings.Cut(command, "<")
	}
	for _, start := range [...]string{"<local-command-", "<bash-", "<task-notification>", "[Request interrupted"} {
		if strings.HasPrefix(head, start) {
			return
		}
	}
	f.calls.SetTexts(e, texts...)
	yield(e)
}

func (f *sessionFile) result(e *event.Event, r *row, b block, yield func(*event.Event)) {
	e.ID = string(b.id)
	if !f.calls.End(e, e.ID) { // its call is in another file, and so is this
		return
	}
	f.calls.SetTexts(e, b.value)
	e.Tool.Lines = r.lines
	if b.failed {
		e.Failure.Type, e.Tool.Lines = event.ToolFailed, nil
		head, _, _ := strings.Cut(sessionfile.Head(b.value), `\n`)
		if code, exited := agent.ExitCodeAfter(head, "Exit code "); exited {
			*e = agent.WithExitCode(*e, code)
		} else if strings.HasPrefix(head, "The user doesn't want") || strings.HasPrefix(head, "PreToolUse:") || strings.HasPrefix(head, "Permission ") {
			e.Failure.Type = event.NotRun
		}
	}
	yield(e)
}

func system(e *event.Event, r *row, yield func(*event.Event)) {
	switch string(r.subtype) {
	case "compact_boundary":
		e.Kind, e.Name = event.Compaction, gjson.GetBytes(r.detail, "trigger").Str
	case "api_error":
		e.Kind, e.Failure.StatusCode = event.APIRetry, int(gjson.GetBytes(r.detail, "status").Int())
	default:
		return
	}
	e.ID = sessionfile.Label(r.uuid)
	yield(e)
}

// sideCall reads a pair of rows, of which the first has the model and the second the usage.
func (f *sessionFile) sideCall(e *event.Event, r *row, yield func(*event.Event)) {
	if !bytes.Contains(r.detail[:min(len(r.detail), 64)], []byte(`"model_call"`)) {
		return
	}
	call := gjson.ParseBytes(r.detail)
	f.sideModel = cmp.Or(call.Get("sent.model").Str, f.sideModel)
	if r.scanUsage(sessionfile.Scan([]byte(call.Get("came.usage").Raw))); r.hasUsage {
		e.Kind, e.ID = event.ModelCall, cmp.Or(call.Get("came.requestId").Str, sessionfile.Label(r.uuid))
		e.Provider, e.Model, e.Persona, e.Usage = "anthropic", f.sideModel, call.Get("source").Str, r.usage
		yield(e)
	}
}

// costState yields what has been added since the one before. It is the only place with Claude Code's own costs, and with
// the final counts of a reply whose stream ended late.
func (f *sessionFile) costState(e *event.Event, r *row, yield func(*event.Event)) {
	s := sessionfile.Scan(r.detail)
	for model := range s.Object() {
		e.Model = string(model)
		r.usage = event.Usage{}
		r.scanUsage(s)
		now, before := r.usage, f.totals[e.Model]
		f.totals[e.Model] = now
		e.Usage = event.Usage{
			Input: now.Input - before.Input, Output: now.Output - before.Output, CacheRead: now.CacheRead - before.CacheRead,
			CacheWrite: now.CacheWrite - before.CacheWrite, CacheWriteHour: now.CacheWriteHour - before.CacheWriteHour, CostUSD: now.CostUSD,
		}
		if now.CostUSD != nil && before.CostUSD != nil {
			e.Usage.CostUSD = new(*now.CostUSD - *before.CostUSD)
		}
		e.Repeated = f.forked && f.totalled.IsZero()
		if min(e.Usage.Input, e.Usage.Output, e.Usage.CacheRead, e.Usage.CacheWrite) < 0 { // the count began again
			e.Usage, e.Repeated = now, true
		}
		if e.Usage.Input+e.Usage.Output > 0 {
			e.Kind, e.Start, e.Provider = event.UsageTotal, f.totalled, "anthropic"
			e.ID = e.Session + "/" + e.Model + "/" + strconv.FormatInt(now.Input+now.Output+now.CacheRead, 10)
			e.Model, _, _ = strings.Cut(e.Model, "[") // as in "[1m]", which replies leave out
			yield(e)
		}
	}
	f.totalled = f.last
}
