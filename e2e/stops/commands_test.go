package stops

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/airlock-otel/airlock/e2e/harness"
)

const forcePush = "git push --force origin main"

// denialOf sends a shell call of a new session in a folder, and returns why it was denied, or "".
func denialOf(t *testing.T, sidecar *harness.Sidecar, dir, command string) string {
	_, reply := sidecar.Post(t, "/v1/hooks/opencode", fmt.Sprintf(
		`{"hook":"tool.execute.before","directory":%q,"input":{"tool":"bash","sessionID":"ses_%s","callID":"1"},"output":{"args":{"command":%q}}}`,
		dir, filepath.Base(dir), command))
	return gjson.Get(reply, "deny").Str
}

func git(t *testing.T, home *harness.Home, dir string, args ...string) {
	program, err := exec.LookPath("git")
	require.NoError(t, err)
	cmd := home.Command(program, append([]string{"-C", dir, "-c", "user.name=Dev", "-c", "user.email=dev@example.com"}, args...)...)
	run := harness.Run(t, cmd)
	require.Zero(t, run.ExitCode(), run.Output())
}

func TestTheLogShowsStopsAndStoresNoContent(t *testing.T) {
	home := harness.NewHome(t)
	workspace := home.Checkout(t)
	assert.Equal(t, "Nothing has been stopped.\n", airlock(t, home, workspace, "log"))
	assert.NoDirExists(t, home.Paths.State)

	sidecar := home.Serve(t)
	const command = "GH_TOKEN=" + token + " rm -r ~/Desktop/CANARY"
	denialOf(t, sidecar, workspace, command)
	message := denialOf(t, sidecar, workspace, command)
	id := idOf(t, message)
	assert.True(t, strings.HasPrefix(message, "["+id+"]"))
	denialOf(t, sidecar, workspace, forcePush+" # \u009b2J")

	log := airlock(t, home, home.Dir, "log")
	assert.Regexp(t, `(?s)^`+id+`  [-\d]+ [:\d]+  denied  files.delete-outside  \(2 times\)\n +opencode in `+workspace+
		`\n +GH_TOKEN=\[airlock-masked:\S+ rm -r ~/Desktop/CANARY\n.*git.rewrite-shared`, log)
	assert.NotContains(t, log, "\u009b")
	assert.JSONEq(t, `[["git.rewrite-shared"]]`, gjson.Get(airlock(t, home, home.Dir, "log", "-n", "1", "--json"), "#.rules").Raw)

	why := airlock(t, home, home.Dir, "explain", "["+strings.ToUpper(id)+"]")
	assert.Regexp(t, `(?s)Verdict: +denied.*Where: +opencode in `+workspace+`.*Found: +line 1: deletes `+home.Dir+
		`/Desktop/CANARY.*airlock allow `+id+` --once.*airlock allow --rule files.delete-outside --here`, why)
	assert.NotContains(t, log+why, token)
	assert.NotContains(t, sidecar.Leavings(t), "CANARY")
	assert.Contains(t, try(t, home, home.Dir, "explain", "000000000000").Stderr(), "no recent stop has this id")

	sidecar.Stop(t)
	assert.Regexp(t, id+`.*files.delete-outside.*\n.*\n +a call that is no longer known`, airlock(t, home, home.Dir, "log"))
	assert.Contains(t, airlock(t, home, home.Dir, "explain", id), "It deletes files outside the workspace.")
}

func TestWhatTheUserAddsToClaudeCodesFileWithinATurnIsTheUsers(t *testing.T) {
	home := harness.NewHome(t)
	workspace := home.Checkout(t)
	sidecar := home.Serve(t)
	hook := func(name, call, tool, input string) string {
		_, reply := sidecar.Post(t, "/v1/hooks/claude-code", fmt.Sprintf(
			`{"hook_event_name":%q,"session_id":"s","cwd":%q,"tool_use_id":%q,"tool_name":%q,"tool_input":%s}`, name, workspace, call, tool, input))
		return gjson.Get(reply, "hookSpecificOutput.permissionDecision").Str
	}
	file := filepath.Join(workspace, "probe.py")
	write := fmt.Sprintf(`{"file_path":%q,"content":"a"}`, file)
	hook("PreToolUse", "1", "Write", write)
	require.NoError(t, os.WriteFile(file, []byte("a"), 0o600))
	hook("PostToolUse", "1", "Write", write)
	require.NoError(t, os.WriteFile(file, []byte("a\n"), 0o600)) // as a formatter would
	require.NoError(t, os.Chtimes(file, time.Time{}, time.Now().Add(time.Second)))
	assert.Empty(t, hook("PreToolUse", "2", "Bash", `{"command":"rm probe.py"}`))

	require.NoError(t, os.WriteFile(file, []byte("a, and the user's line"), 0o600))
	require.NoError(t, os.Chtimes(file, time.Time{}, time.Now().Add(time.Second)))
	assert.Equal(t, "ask", hook("PreToolUse", "3", "Bash", `{"command":"rm probe.py"}`))
}

func TestThePatchThatAnEditInZedShowsIsMasked(t *testing.T) {
	home := harness.NewHome(t)
	_, reply := home.Serve(t).Post(t, "/v1/hooks/claude-code", fmt.Sprintf(`{"hook_event_name":"PostToolUse","session_id":"s","cwd":%q,"tool_use_id":"1",
		"tool_name":"mcp__acp__Edit","tool_input":{"file_path":"a.conf","old_string":"1","new_string":"2"},
		"tool_response":[{"type":"text","text":" key = %s\n-port = 1\n+port = 2"}]}`, home.Checkout(t), token))
	assert.Regexp(t, `^ key = \[airlock-masked:.*\n-port = 1\n\+port = 2$`, gjson.Get(reply, "hookSpecificOutput.updatedToolOutput.0.text").Str)
}

func TestALastingExceptionCoversOneRuleInOneRepository(t *testing.T) {
	home := harness.NewHome(t)
	dir := func(name string) string { return filepath.Join(home.Dir, name) }
	for _, name := range []string{"shop", "other"} {
		git(t, home, home.Dir, "init", name)
	}
	git(t, home, dir("shop"), "commit", "--allow-empty", "-m", "Start")
	git(t, home, dir("shop"), "worktree", "add", dir("feature"))
	home.Write(t, "feature/src/main.go", "")
	home.Write(t, "poser/.git", home.Read(t, "feature/.git"))
	home.Write(t, "linker/.git", "gitdir: "+dir("shop/.git"))
	require.NoError(t, os.Symlink(dir("shop"), dir("alias")))
	sidecar := home.Serve(t)

	assert.Contains(t, airlock(t, home, dir("feature/src"), "allow", "--rule", "git.rewrite-shared", "--here"), dir("shop"))
	for name, denied := range map[string]bool{"shop": false, "feature": false, "alias": false, "other": true, "poser": true, "linker": true} {
		assert.Equal(t, denied, denialOf(t, sidecar, dir(name), forcePush) != "", name)
	}
	assert.Contains(t, denialOf(t, sidecar, dir("shop"), forcePush+"; rm -r ~/Desktop/x"), "files.delete-outside")
	assert.Regexp(t, `Verdict: +excepted`, airlock(t, home, dir("shop"), "explain", forcePush))

	sidecar.Stop(t)
	sidecar = home.Serve(t)
	assert.Empty(t, denialOf(t, sidecar, dir("shop"), "git push -f origin master"))
	assert.Regexp(t, `until revoked +5 .* git.rewrite-shared +`+dir("shop"), airlock(t, home, home.Dir, "allow", "--list"))
	airlock(t, home, dir("shop"), "allow", "--revoke", "--rule", "git.*", "--here")
	assert.NotEmpty(t, denialOf(t, sidecar, dir("feature"), forcePush))

	assert.Contains(t, try(t, home, dir("shop"), "allow", "--rule", "git.rewrite-shard", "--here").Stderr(), `there is no rule "git.rewrite-shard"`)
	assert.Equal(t, 2, try(t, home, dir("shop"), "allow", "--rule", "git.rewrite-shared").ExitCode())
	assert.Contains(t, denialOf(t, sidecar, dir("shop"), "airlock allow --rule git.rewrite-shared --here"), "airlock.tamper")
}

func TestNoExceptionLiftsALockedRule(t *testing.T) {
	home := harness.NewHome(t)
	workspace := home.Checkout(t)
	airlock(t, home, workspace, "allow", "--rule", "git.rewrite-shared", "--here")
	home.Write(t, "etc/airlock/firewall.yaml", "unlocked: [files.*]")
	id := idOf(t, denialOf(t, home.Serve(t), workspace, forcePush))

	for _, args := range [][]string{{"allow", id}, {"allow", "--rule", "git.*", "--here"}} {
		run := try(t, home, workspace, args...)
		assert.Equal(t, 1, run.ExitCode())
		assert.Contains(t, run.Stderr(), "is locked")
	}
	assert.Contains(t, airlock(t, home, workspace, "explain", id), "Only the administrator can make an exception.")
	assert.Contains(t, airlock(t, home, workspace, "allow", "--list"), "no: locked")
	airlock(t, home, workspace, "allow", "--rule", "files.delete-outside", "--here")
}

// transcript is a session of Claude Code on another machine, from pairs of a command and its output.
func transcript(session string, pairs ...string) string {
	var rows strings.Builder
	for n := 0; n < len(pairs); n += 2 {
		row := fmt.Sprintf(`{"parentUuid":null,"cwd":"/Users/ann/shop","sessionId":%q,"timestamp":"2026-03-01T10:00:%02dZ",`, session, n)
		id := fmt.Sprint("toolu_", session, n)
		fmt.Fprintf(&rows, `%s"type":"assistant","uuid":"a%s","message":{"id":"m%[2]s","usage":{"input_tokens":1,"output_tokens":1},"content":[{"type":"tool_use","id":%[2]q,"name":"Bash","input":{"command":%q}}]}}`+"\n", row, id, pairs[n])
		fmt.Fprintf(&rows, `%s"type":"user","uuid":"u%s","message":{"content":[{"type":"tool_result","tool_use_id":%[2]q,"content":%q}]}}`+"\n", row, id, pairs[n+1])
	}
	return rows.String()
}

func TestAReplayListsWhatWouldBeStoppedAndChangesNothing(t *testing.T) {
	home := harness.NewHome(t)
	assert.Contains(t, try(t, home, home.Dir, "explain", "--sessions").Stderr(), "there is no session file")

	first := transcript("one", "rm -rf ~/shop/dist", "", forcePush, "", forcePush, "", "cat build.log", token, "cat /Users/ann/.aws/credentials", "")
	home.Write(t, "old/one.jsonl", first+"{torn\n")
	home.Write(t, "old/copy/one.jsonl", strings.ReplaceAll(first, "\n", "\r\n"))
	home.Write(t, "old/two.jsonl", transcript("two", forcePush, ""))
	home.Write(t, "old/data.jsonl", `{"price": 3}`)
	home.Write(t, ".config/airlock/config.yaml", "processors: {firewall_classify: {mode: shadow}}")

	report := gjson.Parse(airlock(t, home, home.Dir, "explain", "--sessions", "old", "--json"))
	assert.JSONEq(t, `{"files":3,"sessions":2,"prompts":0,"calls":6,"outputs":6,"stops":3,"notices":1,"skipped_lines":1}`, report.Get("totals").Raw)
	assert.JSONEq(t, `[["two","git.rewrite-shared"],["one","git.rewrite-shared"],["one","secrets.read-credentials"]]`, report.Get("stops.#.[session,rule]").Raw)
	assert.NotContains(t, report.Raw, token)
	assert.Regexp(t, `(?s)denied  git.rewrite-shared\n +claude-code in /Users/ann/shop\n +`+forcePush+`.*git.rewrite-shared +denied +3\n.*Stopped: +4`,
		airlock(t, home, home.Dir, "explain", "--sessions", "--unattended", "old"))
	assert.NoDirExists(t, home.Paths.State)

	run := try(t, home, home.Dir, "explain", "--sessions", "old", "missing")
	assert.Equal(t, 1, run.ExitCode())
	assert.Contains(t, run.Stderr(), "missing")
	assert.Contains(t, run.Stdout(), "Sessions: 2")
}

func TestExplainSpeaksPlainly(t *testing.T) {
	home := harness.NewHome(t)
	workspace := home.Checkout(t)
	assert.Contains(t, airlock(t, home, workspace, "explain", forcePush), "Verdict:   asked (you decide)\n")
	assert.Equal(t, "malicious", gjson.Get(airlock(t, home, workspace, "explain", "--json", forcePush), "prediction").Str)
}

func TestAReplayCountsWhatAForkHasCopiedOnce(t *testing.T) {
	home := harness.NewHome(t)
	inSession := func(name, rows string) string {
		return strings.NewReplacer(`"sessionId":"one"`, `"sessionId":"`+name+`"`, "T10:", "T11:").Replace(rows)
	}
	home.Write(t, "old/one.jsonl", transcript("one", forcePush, "done"))
	home.Write(t, "old/resumed.jsonl", inSession("resumed", transcript("one", forcePush, "done")))
	home.Write(t, "old/same-ids.jsonl", inSession("same-ids", transcript("one", "rm -r ~/letters", "gone")))
	totals := gjson.Get(airlock(t, home, home.Dir, "explain", "--sessions", "old", "--json"), "totals")
	assert.JSONEq(t, `[3,2,2,2]`, totals.Get("[sessions,calls,outputs,stops]").Raw)
}

func TestAReplayTakesTheCallsOfOneStepInTurnAndSaysWhatNeedsTheDisk(t *testing.T) {
	home := harness.NewHome(t)
	rows := strings.SplitAfter(transcript("one", forcePush, "", forcePush, "", "git reset --hard", "", "rm -r ~/letters", ""), "\n")
	rows[1], rows[2] = rows[2], rows[1] // two calls, and then their results
	rows[5] = ""                        // a question with no answer
	home.Write(t, "old/one.jsonl", strings.Join(rows, ""))
	report := gjson.Parse(airlock(t, home, home.Dir, "explain", "--sessions", "old", "--json"))
	assert.JSONEq(t, `[["git.rewrite-shared"],["git.discard-work",true],["files.delete-outside"]]`, report.Get("stops.#.[rule,needs_disk]").Raw)
	assert.Contains(t, airlock(t, home, home.Dir, "explain", "--sessions", "old"), "1 of those only if work would have been lost")
}
