package codex

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/airlock-otel/airlock/internal/agent"
	"github.com/airlock-otel/airlock/internal/agent/sessionfile"
	"github.com/airlock-otel/airlock/internal/event"
)

func sessions() agent.Sessions {
	return agent.Sessions{
		Places: func() []string {
			return []string{filepath.Join(folder(), "sessions"), filepath.Join(folder(), "archived_sessions")}
		},
		Named: func(name string) bool { return strings.HasSuffix(name, ".jsonl") },
		Marks: []string{`"session_meta"`, `"response_item"`, `"event_msg"`},
		Open: func(path string, options agent.ReadOptions) agent.SessionReader {
			return sessionfile.Follow(path, options, func() sessionfile.Decoder {
				f := &sessionFile{calls: sessionfile.Calls{Tools: tools, Content: options.Content}, outcomes: map[string]outcome{}}
				name := strings.TrimSuffix(filepath.Base(path), ".jsonl") // it ends in the id, should the first line be lost
				f.base = event.Event{Agent: Name, Session: name[max(0, len(name)-36):]}
				return f.decode
			})
		},
	}
}

type sessionFile struct {
	calls sessionfile.Calls
	// base is what all the file's events share.
	base, event event.Event
	described   bool
	// hasRecords says that the file has token_usage_record rows, which token_count rows only repeat.
	hasRecords bool
	lastTotal  string
	// origin is the session that a fork's replayed rows come from, or the file's own.
	origin string
	// outcomes are of the calls whose output has yet to come.
	outcomes map[string]outcome
}

type outcome struct {
	exitCode *int
	failure  string
	lines    []event.LineCount
}

func (f *sessionFile) decode(s *sessionfile.Scanner, yield func(*event.Event)) bool {
	var kind, raw []byte
	var at time.Time
	for key := range s.Object() {
		switch string(key) {
		case "timestamp":
			at = s.Time()
		case "type":
			kind = s.Word()
		case "payload":
			raw = s.Raw()
		}
	}
	if s.Broken() {
		return true
	}
	f.base.Time = cmp.Or(at, f.base.Time)
	e := &f.event
	*e = f.base
	switch string(kind) {
	case "session_meta":
		f.describe(gjson.ParseBytes(raw), yield)
	case "turn_context":
		context := gjson.ParseBytes(raw)
		f.base.Model, f.base.Directory = cmp.Or(context.Get("model").Str, e.Model), cmp.Or(context.Get("cwd").Str, e.Directory)
	case "token_usage_record":
		record := gjson.ParseBytes(raw)
		f.hasRecords, e.Model, e.Turn = true, cmp.Or(record.Get("model").Str, e.Model), record.Get("turn_id").Str
		// Some providers give every response one id.
		return modelCall(e, record.Get("response_id").Str+"/"+totalOf(record.Get("thread_token_usage")), record.Get("usage"), yield)
	case "response_item":
		f.item(e, raw, yield)
	case "event_msg":
		return f.message(e, raw, yield)
	case "compacted":
		e.Kind, e.ID = event.Compaction, f.stamp()
		yield(e)
	case "world_state", "inter_agent_communication_metadata":
	default:
		return false
	}
	return true
}

func (f *sessionFile) stamp() string { return fmt.Sprint(f.base.Session, "/", f.base.Time.UnixMilli()) }

// describe takes the first session_meta. A second one is the parent's.
func (f *sessionFile) describe(meta gjson.Result, yield func(*event.Event)) {
	f.origin = cmp.Or(meta.Get("forked_from_id").Str, meta.Get("id").Str)
	if f.described {
		return
	}
	b := &f.base
	f.described, b.Session, b.Directory = true, cmp.Or(meta.Get("id").Str, b.Session), meta.Get("cwd").Str
	b.ParentSession = cmp.Or(meta.Get("parent_thread_id").Str, meta.Get("source.subagent.thread_spawn.parent_thread_id").Str)
	b.AgentVersion, b.Provider, b.Persona = meta.Get("cli_version").Str, cmp.Or(meta.Get("model_provider").Str, "openai"), meta.Get("agent_role").Str
	f.hasRecords = meta.Get("history_base").Exists() // such a fork may repeat its parent's last count before it has a record
	b.Branch, b.Remote = meta.Get("git.branch").Str, meta.Get("git.repository_url").Str
	yield(new(agent.As(*b, event.SessionStart, b.Session)))
}

func totalOf(usage gjson.Result) string {
	return usage.Get("input_tokens").Raw + "/" + usage.Get("cached_input_tokens").Raw + "/" + usage.Get("output_tokens").Raw
}

func modelCall(e *event.Event, id string, usage gjson.Result, yield func(*event.Event)) bool {
	counts := agent.Attributes(func(key string) string { return usage.Get(key).Raw })
	if counts.Amount("input_tokens") == nil {
		return false
	}
	e.Kind, e.ID, e.Usage = event.ModelCall, id, event.Usage{
		CacheRead: counts.Count("cached_input_tokens"), CacheWrite: counts.Count("cache_write_input_tokens"), Reasoning: counts.Count("reasoning_output_tokens"),
	}
	e.Usage.Input = max(0, counts.Count("input_tokens")-e.Usage.CacheRead-e.Usage.CacheWrite)
	e.Usage.Output = max(0, counts.Count("output_tokens")-e.Usage.Reasoning)
	if e.Usage != (event.Usage{}) {
		yield(e)
	}
	return true
}

func (f *sessionFile) message(e *event.Event, raw []byte, yield func(*event.Event)) bool {
	switch gjson.GetBytes(raw, "type").Str {
	case "token_count":
		return f.tokenCount(e, gjson.ParseBytes(raw), yield)
	case "user_message":
		f.said(e, event.Prompt, f.stamp(), gjson.GetBytes(raw, "message"), yield)
	case "agent_message":
		f.said(e, event.AssistantText, f.stamp(), gjson.GetBytes(raw, "message"), yield)
	case "thread_settings_applied": // a session may be resumed with another provider
		f.base.Provider = cmp.Or(gjson.GetBytes(raw, "thread_settings.model_provider_id").Str, f.base.Provider)
	case "task_complete":
		if gjson.GetBytes(raw, "error").IsObject() {
			yield(new(agent.As(*e, event.APIError, f.stamp())))
		}
	case "item_completed":
		f.completed(e, gjson.GetBytes(raw, "item"), yield)
	}
	return true
}

func (f *sessionFile) said(e *event.Event, kind event.Kind, id string, text gjson.Result, yield func(*event.Event)) {
	if kind == event.Prompt || f.calls.Content {
		e.Kind, e.ID = kind, id
		f.calls.SetTexts(e, []byte(text.Raw))
		yield(e)
	}
}

// tokenCount is the only usage in older files. It is sent again unchanged, and forks replay it at new times, so the
// running total is what identifies a call.
func (f *sessionFile) tokenCount(e *event.Event, count gjson.Result, yield func(*event.Event)) bool {
	for _, name := range [...]string{"rate_limits.primary", "rate_limits.secondary"} {
		if window := count.Get(name); window.Get("window_minutes").Int() > 0 {
			reading := agent.As(*e, event.RateLimit, f.stamp()+name)
			reading.Limit = event.Limit{Window: time.Duration(window.Get("window_minutes").Int()) * time.Minute, UsedPercent: window.Get("used_percent").Num}
			if resets := window.Get("resets_at").Int(); resets > 0 {
				reading.Limit.Resets = time.Unix(resets, 0)
			}
			yield(&reading)
		}
	}
	info := count.Get("info")
	total, last := totalOf(info.Get("total_token_usage")), info.Get("last_token_usage")
	if f.hasRecords || !info.IsObject() || total == f.lastTotal {
		return true
	}
	id := total + "/" + totalOf(last)
	if total == totalOf(last) { // the first calls of two sessions can be alike
		id += "/" + f.origin
	}
	f.lastTotal = total
	return modelCall(e, id, last, yield)
}

func (f *sessionFile) completed(e *event.Event, item gjson.Result, yield func(*event.Event)) {
	id := item.Get("id").Str
	switch item.Get("type").Str {
	case "UserMessage":
		f.said(e, event.Prompt, id, item.Get("content"), yield)
	case "AgentMessage":
		f.said(e, event.AssistantText, id, item.Get("content"), yield)
	default:
		if f.calls.ToolOf(id) == "" {
			return
		}
		result := f.outcomes[id]
		result.failure = map[string]string{"failed": event.ToolFailed, "declined": event.NotRun}[item.Get("status").Str]
		if code := item.Get("exit_code"); code.Type == gjson.Number {
			result.exitCode = new(int(code.Int()))
		}
		f.remember(id, result)
	}
}

func (f *sessionFile) remember(id string, result outcome) {
	if len(f.outcomes) >= 4096 {
		clear(f.outcomes)
	}
	f.outcomes[id] = result
}
