package claudecode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/agent"
	"github.com/airlock-otel/airlock/internal/agent/commandhook"
	"github.com/airlock-otel/airlock/internal/agent/payload"
	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/internal/files/memory"
)

type adapter struct{ sessions *memory.Memory[sessionFacts] }

type sessionFacts struct {
	// Modded says that Airlock's mod was loaded at the last prompt.
	Modded bool `json:"modded,omitempty"`
}

func newAdapter(state string) agent.Adapter {
	return &adapter{sessions: memory.Open[sessionFacts](state, Name)}
}

var knownFields = strings.Fields(`session_id hook_event_name cwd transcript_path prompt_id permission_mode model effort
	context_window agent_id agent_type source prompt command_name command_args command_source expansion_type tool_name
	tool_use_id tool_input mcp_server permission_suggestions tool_response duration_ms error is_interrupt tool_calls
	last_assistant_message background_tasks session_crons stop_hook_active agent_transcript_path trigger compact_summary reason
	` + modField)

func (a *adapter) Decode(request agent.Request) agent.Hook {
	hook := a.decode(commandhook.Event(Name, request), request)
	hook.UnknownFields = request.Payload.CountUnknown(knownFields)
	return hook
}

func (a *adapter) decode(e event.Event, request agent.Request) agent.Hook {
	body := request.Payload
	switch e.Hook {
	case "UserPromptSubmit":
		e.Turn = body.Label("prompt_id")
		return a.prompt(agent.WithText(agent.As(e, event.Prompt, body.Text("prompt_id")), body.Text("prompt")), body)
	case "UserPromptExpansion":
		e.Name = body.Text("command_name")
		return agent.Observed(agent.As(e, event.Command, body.Text("prompt_id")))
	case "PreToolUse":
		return a.call(commandhook.ToolEvent(tools, e, event.ToolCall, body), request)
	case "PostToolUse":
		return result(timedResult(e, body), request)
	case "PostToolUseFailure":
		e = timedResult(e, body)
		e.Failure.Type, e.Content.Texts = event.ToolFailed, []string{body.Text("error")}
		if code, exited := agent.ExitCodeAfter(body.Text("error"), "Exit code "); exited {
			e = agent.WithExitCode(e, code)
		}
		return lateOutput(e, body)
	case "FileShown":
		return fileShown(e, body)
	case "PostToolBatch":
		// The calls that ran have ended already, so this settles the ones that were refused or invalid.
		var results []event.Event
		e.Failure.Type = event.NotRun
		for _, call := range body.Objects("tool_calls") {
			results = append(results, commandhook.ToolEvent(tools, e, event.ToolResult, call))
		}
		return agent.Observed(results...)
	case "StopFailure":
		e.Failure.Type = cmp.Or(body.Text("error"), event.APIFailed)
		return agent.Observed(agent.As(e, event.TurnEnd, ""))
	default:
		return commandhook.DecodeCommon(e, body, body.Text("prompt_id"))
	}
}

func (a *adapter) call(e event.Event, request agent.Request) agent.Hook {
	body, action := request.Payload, e.Content.Action
	session := body.Label("session_id")
	can := event.Abilities{Deny: true, Warn: true, Ask: !request.Unattended && body.Text("permission_mode") != "dontAsk", ReplaceOutput: true}
	if action.Kind == event.Shell {
		// A command may fail, and what one prints in the background comes back apart from its call.
		can.ReplaceOutput = e.Tool.Name != "Monitor" && action.Args["run_in_background"] != true && a.sessions.Get(Name, session).Modded
	}
	return agent.Judged(e, can, func(verdict *event.Verdict) any {
		return commandhook.EndingTurn(commandhook.PreToolUseReply(verdict), verdict)
	})
}

func (a *adapter) prompt(e event.Event, body payload.Object) agent.Hook {
	// What a background command or subagent has to say arrives as a prompt. Nobody typed it: it is their output.
	if strings.HasPrefix(e.Content.Texts[0], "<task-notification>") {
		e.Kind, e.Tool.Name, e.Repeated = event.ToolResult, "Agent", true
		return lateOutput(e, body)
	}
	a.sessions.Update(Name, body.Label("session_id"), func(facts *sessionFacts) { facts.Modded = body.Text(modField) != "" })
	return agent.Judged(e, event.Abilities{Deny: true, Warn: true}, func(verdict *event.Verdict) any {
		if verdict.Enforcement != event.Denied {
			return commandhook.BlockOrWarn(e.Hook)(verdict)
		}
		reply := commandhook.Specific(e.Hook, map[string]any{"suppressOriginalPrompt": true})
		reply["decision"], reply["reason"] = "block", verdict.Message
		return reply
	})
}

func timedResult(e event.Event, body payload.Object) event.Event {
	e = commandhook.ToolEvent(tools, e, event.ToolResult, body)
	if body.Amount("duration_ms") != nil {
		e.Start = e.Time.Add(-body.Milliseconds("duration_ms"))
	}
	return e
}

func result(e event.Event, request agent.Request) agent.Hook {
	response := request.Payload["tool_response"]
	fields := payload.AsObject(response)
	skipped := commandhook.StructuralKeys
	switch e.Content.Action.Kind {
	case event.Write:
		if strings.HasPrefix(e.Tool.Name, inEditor) { // the model is shown a patch
			break
		}
		// The response repeats the whole file, which the model is not shown.
		e.Tool.Lines = changedLines(e.Content.Action.Changes, fields)
		return agent.Witnessed(e) // the firewall must hear that it ran, and when
	case event.Shell:
		if fields.Flag("isImage") {
			skipped = append([]string{"stdout"}, skipped...)
		}
	case event.Delegate:
		e.Tool.Subagent, skipped = fields.Text("agentId"), append([]string{"prompt"}, skipped...)
	default:
	}
	e.Content.Texts = payload.Strings(response, skipped)

	// Only a whole response in the tool's own shape replaces the original, so one that was cut short cannot be.
	can := event.Abilities{Warn: true, Replace: len(e.Content.Texts) > 0 && !request.Cut}
	return agent.Judged(e, can, func(verdict *event.Verdict) any {
		texts := verdict.Texts
		switch verdict.Enforcement {
		case event.Replaced:
			texts = withheld(e.Content.Texts, verdict.Message)
		case event.Masked:
		default:
			return commandhook.BlockOrWarn(e.Hook)(verdict)
		}
		output := payload.MapStrings(response, skipped, func(string) (text string) {
			text, texts = texts[0], texts[1:]
			return text
		})
		fields := map[string]any{"updatedToolOutput": output}
		if verdict.Enforcement == event.Masked {
			fields["additionalContext"] = verdict.Message
		}
		reply := commandhook.Specific(e.Hook, fields)
		reply["systemMessage"] = verdict.Message
		return reply
	})
}

// withheld puts the message in place of the longest text and empties the others. Single short words stay, since
// they may be the values of an enumeration, without which Claude Code would use the original.
func withheld(texts []string, message string) []string {
	longest := slices.Index(texts, slices.MaxFunc(texts, func(a, b string) int { return len(a) - len(b) }))
	kept := make([]string, len(texts))
	for i, text := range texts {
		if len(text) <= 24 && !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
			kept[i] = text
		}
	}
	kept[longest] = message
	return kept
}

func changedLines(changes []event.FileChange, response payload.Object) []event.LineCount {
	hunks := response.Objects("structuredPatch")
	if len(hunks) == 0 && response.Text("type") != "update" {
		return agent.ChangedLines(changes)
	}
	count := agent.LineCount(response.Text("filePath"), 0, 0)
	for _, hunk := range hunks {
		for _, line := range payload.Strings(hunk["lines"], nil) {
			if strings.HasPrefix(line, "+") {
				count.Added++
			} else if strings.HasPrefix(line, "-") {
				count.Removed++
			}
		}
	}
	return []event.LineCount{count}
}
