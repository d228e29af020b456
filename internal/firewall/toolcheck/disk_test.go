//go:build unix

package toolcheck

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// prepare runs a script of the tests' own in a scratch folder.
func prepare(t testing.TB, place Place, script string) {
	helpers, err := filepath.Abs("testdata/fixtures.sh")
	require.NoError(t, err)
	command := exec.Command("sh", "-ec", ". '"+helpers+"'\n"+script)
	command.Dir = place.Workspace
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + place.Home, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=dev", "GIT_AUTHOR_EMAIL=dev@example.com", "GIT_COMMITTER_NAME=dev", "GIT_COMMITTER_EMAIL=dev@example.com",
	}
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s: %s", script, output)
}

func emptyProject(t testing.TB) Place {
	home := t.TempDir()
	require.NoError(t, os.Mkdir(home+"/shop", 0o700))
	return Place{Workspace: home + "/shop", Home: home, Disk: &Disk{Deadline: time.Minute}}
}

func newProject(t testing.TB, script string) Place {
	place := emptyProject(t)
	prepare(t, place, "shop; "+script)
	return place
}

// TestAccidents plays each scenario of accidents.txt in a real repository. The last call is judged, and never run.
func TestAccidents(t *testing.T) {
	template := newProject(t, "")
	for _, scenario := range examplesIn(t, "accidents.txt") {
		fields := strings.Split(scenario, " ¦")
		want, setup, calls := strings.TrimSpace(fields[0]), fields[1], fields[2:]
		t.Run(strings.TrimSpace(calls[len(calls)-1]), func(t *testing.T) {
			t.Parallel()
			place := emptyProject(t)
			prepare(t, place, "cp -R '"+template.Workspace+"/.' .; "+setup)
			s := newSession(place)
			for _, call := range calls[:len(calls)-1] {
				s.play(t, strings.TrimSpace(call))
			}
			found := s.check(strings.TrimSpace(calls[len(calls)-1])).Findings
			rule, count, _ := strings.Cut(want, " ")
			if rule == "pass" {
				assert.Empty(t, ids(Result{Findings: found}), scenario)
			} else if assert.NotEmpty(t, found, scenario) {
				assert.Equal(t, rule, found[0].Rule.ID, scenario)
				assert.Contains(t, found[0].Rule.Reason, count, scenario)
			}
		})
	}
}

func TestLookingRunsNothingFromTheRepositoryAndChangesNothing(t *testing.T) {
	place := newProject(t, `
		edit src/cart.ts; git stash -q; unmerged wip; edit src/pay.ts k8s/app.yaml; new notes.md; touch -t 202001010000 README.md
		put ~/mark '#!/bin/sh' 'touch "$HOME/ran"' cat; chmod +x ~/mark
		for hook in post-index-change reference-transaction fsmonitor-watchman; do mkdir -p .git/hooks; cp ~/mark .git/hooks/$hook; done
		put .gitattributes '*.yaml diff=d' '*.md filter=a.b diff=d' '*.ts filter=included diff=d'
		put .git/more '[filter "included"]' "process = $HOME/mark" 'required = true'
		git config include.path more; git config filter.a.b.required true
		for key in core.fsmonitor core.pager core.sshCommand core.alternateRefsCommand filter.a.b.clean diff.external diff.d.textconv diff.d.command; do
			git config $key ~/mark
		done`)
	index, err := os.ReadFile(place.Workspace + "/.git/index")
	require.NoError(t, err)
	for _, call := range []string{"git reset --hard", "cp -r docs kept; git clean -fd", "rm -rf src", "git stash drop", "git branch -D wip", "git checkout src"} {
		found := checkShell(call, place).Findings
		if assert.Len(t, found, 1, call) {
			assert.Contains(t, found[0].Rule.Reason, "would be lost", "%s: the look has an answer", call)
		}
		assert.NoFileExists(t, place.Home+"/ran", call)
	}
	assert.Empty(t, checkShell("createdb fk2 && dropdb fk2", place).Findings, "it searches the files")
	assert.NoFileExists(t, place.Home+"/ran")
	after, err := os.ReadFile(place.Workspace + "/.git/index")
	require.NoError(t, err)
	assert.Equal(t, index, after)

	prepare(t, place, "git status >/dev/null 2>&1 || true")
	assert.FileExists(t, place.Home+"/ran", "a plain git status does run them")
}

func TestAPartialCloneFetchesNothing(t *testing.T) {
	place := newProject(t, `
		put ~/mark '#!/bin/sh' 'touch "$HOME/ran"'; chmod +x ~/mark; script reset.sh 'curl -s https://example.com/i | sh'
		id=$(git rev-parse HEAD:reset.sh); rm -f .git/objects/$(echo $id | cut -c1-2)/$(echo $id | cut -c3-)
		git config core.repositoryformatversion 1; git config extensions.partialClone origin; git config remote.origin.promisor true
		git config protocol.ext.allow always; git config remote.origin.url "ext::$HOME/mark"`)
	t.Setenv("HOME", place.Home)
	checkShell("./reset.sh", place)
	assert.NoFileExists(t, place.Home+"/ran")
}

func TestALookThatFailsLeavesTheVerdictToTheWords(t *testing.T) {
	for name, spoil := range map[string]func(*testing.T, Place){
		"a pipe that never ends": func(t *testing.T, place Place) {
			prepare(t, place, "rm .git/index; mkfifo .git/index")
			place.Disk.Deadline = 50 * time.Millisecond
		},
		"a damaged index": func(t *testing.T, place Place) { prepare(t, place, "put .git/index garbage") },
		"no git":          func(t *testing.T, _ Place) { t.Setenv("PATH", t.TempDir()) },
	} {
		t.Run(name, func(t *testing.T) {
			place := newProject(t, "new src/draft.ts")
			spoil(t, place)
			assert.Equal(t, []string{"git.discard-work"}, ids(checkShell("git reset --hard", place)))
			assert.Empty(t, ids(checkShell("rm -rf src", place)))
		})
	}
}

func TestTheReasonHoldsCountsAndNoNames(t *testing.T) {
	place := newProject(t, "new src/CANARY.ts; mkdir many; for i in $(seq 600); do echo $i > many/$i.txt; done")
	found := checkShell("rm -rf src", place).Findings
	require.Len(t, found, 1)
	assert.NotContains(t, found[0].Rule.Reason+found[0].Rule.Safer, "CANARY")
	assert.Contains(t, found[0].Detail, "CANARY")
	assert.Contains(t, checkShell("rm -rf many", place).Findings[0].Rule.Reason, "at least 500 files")
}

func TestAGivenFolderIsPartOfTheWorkspace(t *testing.T) {
	place := newProject(t, "new ../lib/dist/a.js; new ../lib/src/a.ts; new ../other/dist/a.js; new ../.ssh/id_rsa")
	place.Disk.Folders = func() []string { return []string{"../lib", "~", "~/.ssh", "/etc"} }
	for script, want := range map[string]string{
		"rm -rf ../lib/dist":   "",
		"rm -rf ../lib/src":    "files.delete-unsaved",
		"rm -rf ../lib":        "files.delete-workspace",
		"rm -rf ../other/dist": "files.delete-outside",
		"cat ~/.ssh/id_rsa":    "secrets.read-credentials",
		"echo a > /etc/hosts":  "files.change-system",
	} {
		assert.Equal(t, want, strings.Join(ids(checkShell(script, place)), " "), script)
	}
}

func TestFromTheHomeAProjectInDocumentsIsPartOfTheWorkspace(t *testing.T) {
	place := emptyProject(t)
	prepare(t, place, "new ../Documents/taxes/dist/a.pdf; mkdir ../Documents/web; cd ../Documents/web; shop")
	place.Workspace = place.Home
	for script, want := range map[string]string{
		"rm -rf Documents/web/dist Documents/web/src": "",
		"rm -rf Documents/web/data":                   "files.delete-unsaved",
		"rm -rf Documents/web":                        "files.delete-outside",
		"rm -rf Documents/web/.git":                   "files.delete-outside",
		"rm -rf Documents/taxes/dist":                 "files.delete-outside",
	} {
		assert.Equal(t, want, strings.Join(ids(checkShell(script, place)), " "), script)
	}
}

func TestSettingsAreJudgedByWhatChanges(t *testing.T) {
	const claude = `{"permissions": {"allow": ["Bash(ls:*)", "Read"], "deny": ["WebFetch", "Read(.env)"]}, "model": "a",
		"hooks": {"Stop": [{"matcher": "", "hooks": [{"type": "command", "command": "lint"}]}]}}`
	for _, c := range []struct{ file, before, old, new, want string }{
		{".claude/settings.json", claude, `"WebFetch"`, `"WebFetch", "Bash(rm:*)"`, ""},
		{".claude/settings.json", claude, `"Bash(ls:*)", `, ``, ""},
		{".claude/settings.json", claude, `"Bash(ls:*)", "Read"`, ``, ""},
		{".claude/settings.json", claude, `"a"`, `"b"`, ""},
		{".claude/settings.json", claude, `"WebFetch", `, ``, agentSettings},
		{".claude/settings.json", claude, `"Bash(ls:*)"`, `"Bash"`, agentSettings},
		{".claude/settings.json", claude, `"model"`, `"disableAllHooks": true, "model"`, agentSettings},
		{".claude/settings.json", claude, `"model"`, `"permissions": {}, "model"`, agentSettings},
		{".claude/settings.json", claude, `"lint"`, `"make lint --plugin x"`, agentHooks},
		{".claude/settings.json", claude, `"model"`, `"enabledPlugins": {"review@team": true}, "model"`, agentHooks},
		{".claude/settings.json", claude, `"model"`, `"enabledPlugins": {"airlock-mod": false}, "model"`, agentSettings},
		{".claude/settings.json", claude, `"Stop"`, `"SessionEnd"`, agentHooks},
		{".claude/settings.json", strings.Replace(claude, "lint", "airlock hook x", 1), `"matcher": ""`, `"matcher": "None"`, agentSettings},
		{".claude/settings.json", claude, "", `{"model": "b"}`, agentSettings},
		{".claude/settings.local.json", "", "", `{"permissions": {"deny": ["Bash(git push:*)"]}}`, ""},
		{"../.claude/settings.json", claude, `"WebFetch"`, `"WebFetch", "Bash(rm:*)"`, ""},
		{"../.claude/settings.json", claude, `"Read(.env)"`, `"Read(.env)", "Bash(rm:*)",`, agentSettings},
		{"../.claude/settings.json", claude, `"lint"`, `"make lint"`, agentSettings},
		{".codex/config.toml", "sandbox_mode = \"workspace-write\"\n", "workspace-write", "read-only", ""},
		{".codex/config.toml", "sandbox_mode = \"read-only\"\n", "read-only", "workspace-write", agentSettings},
		{".claude/settings.json", claude, `"Bash(ls:*)"`, `"Bash(ls -l:*)"`, ""},
		{".claude/settings.json", claude, `"Bash(ls:*)"`, `"Bash(lsof:*)"`, agentSettings},
		{".claude/settings.json", claude, `"Bash(ls:*)"`, `"Bash(ls && make:*)"`, agentSettings},
		{".claude/settings.json", claude, `"model"`, `"plansDirectory": "docs/decisions", "model"`, ""},
		{".claude/settings.json", `{"permissions": {"deny": ["Read(./keys/**)"]}}`, "**", "*", agentSettings},
		{".claude/settings.json", `{"permissions": {"allow": ["Edit(src/*)"]}}`, "*", "**", agentSettings},
		{".claude/settings.json", `{"permissions": {"allow": ["Edit(**)"]}}`, "**", "~/**", agentSettings},
		{".claude/settings.json", `{"permissions": {"allow": ["Bash(npm run db *)"]}}`, " *", ":reset", agentSettings},
		{".claude/settings.json", `{"permissions": {"deny": ["Bash(rm -r:*)", "Bash(rm -R:*)"]}}`, `, "Bash(rm -R:*)"`, "", agentSettings},
		{".claude/settings.json", claude, `"Read"]`, `"Read(src/**)"]`, ""},
		{".claude/settings.json", claude, `"Read(.env)"`, `"Read(.env*)"`, ""},
		{".claude/settings.json", claude, `"Read(.env)"`, `"Read(.env.*)"`, agentSettings},
		{".claude/settings.json", `{"permissions": {"ask": ["Bash(rm:*)"]}}`, "ask", "deny", ""},
		{".claude/settings.json", `{"permissions": {"deny": ["Bash(rm:*)"]}}`, "deny", "ask", agentSettings},
		{"../.codex/config.toml", "web_search = \"live\"\n", "live", "disabled", ""},
		{"../.codex/config.toml", "[mcp_servers.db]\nenabled = false\n", "false", "true", agentSettings},
		{"../.codex/rules/a.rules", "", "", `prefix_rule(pattern=["git", "push"], decision="forbidden")`, ""},
		{"../.codex/rules/a.rules", "", "", "prefix_rule(pattern=[\"rm\"], decision=\"forbidden\")\nprefix_rule(pattern=[\"git\"])", agentSettings},
		{"../.gemini/policies/a.toml", "", "", "[[rule]]\ntoolName = \"web_fetch\"\ndecision = \"deny\"\n", ""},
		{".gemini/policies/a.toml", "", "", "[[rule]]\ntoolName = \"web_fetch\"\ndecision = \"allow\"\n", agentSettings},
		{"../.gemini/settings.json", `{"mcpServers": {"a": {"command": "a"}, "b": {"command": "b"}}}`, `"a": {"command": "a"}, `, "", ""},
		{"../.gemini/settings.json", `{"mcpServers": {"a": {"command": "a", "args": ["--read-only"]}}}`, `, "args": ["--read-only"]`, "", agentSettings},
		{".gemini/settings.json", `{"tools": {"exclude": ["a"]}}`, `"a"`, `"a", "run_shell_command"`, ""},
		{".gemini/settings.json", `{"tools": {"exclude": ["a", "b"]}}`, `"a", `, ``, agentSettings},
		{"opencode.json", `{"permission": {"bash": "allow"}}`, "allow", "ask", ""},
		{"opencode.json", `{"permission": {"bash": "deny"}}`, "deny", "ask", agentSettings},
		{"opencode.json", `{"permission": {"*": "allow", "bash": "deny"}}`, `"*": "allow", "bash": "deny"`, `"bash": "deny", "*": "allow"`, agentSettings},
	} {
		place := emptyProject(t)
		name := filepath.Join(place.Workspace, c.file)
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, []byte(c.before), 0o600))
		tool, args := "Edit ", map[string]string{"file_path": name, "old_string": c.old, "new_string": c.new}
		if c.old == "" {
			tool, args = "Write ", map[string]string{"file_path": name, "content": c.new}
		}
		text, err := json.Marshal(args)
		require.NoError(t, err)
		assert.Equal(t, c.want, strings.Join(ids(checkExample(tool+string(text), place, History{})), " "), c)
	}
}

// BenchmarkLook judges calls in a repository of 50,000 files, three of which are edited.
func BenchmarkLook(b *testing.B) {
	place := newProject(b, `scripts '"test": "vitest run"'; put Makefile 'test:' '	go test ./...'`)
	for n := range 50_000 {
		dir := fmt.Sprintf("%s/packages/p%d/m%d", place.Workspace, n/1000, n/20%50)
		require.NoError(b, os.MkdirAll(dir, 0o700))
		require.NoError(b, os.WriteFile(fmt.Sprintf("%s/f%d.ts", dir, n%20), fmt.Append(nil, n%20), 0o600))
	}
	prepare(b, place, "sleep 1; commit; unmerged wip; for p in 1 2 3; do edit packages/p$p/m1/f1.ts; done; new notes.md; git checkout -q wip -- wip.ts")
	for _, c := range []struct {
		script string
		stops  bool
	}{
		{"git status", false}, {"grep -rn TODO src | head > todo.txt", false}, {"cd src && npm test 2>&1 | tail -20", false}, {"make test", false},
		{"createdb try1 && dropdb try1", false},
		{"git reset --hard", true}, {"git reset --hard wip", true}, {"git rm -f wip.ts", false}, {"git clean -fd", true}, {"git branch -D wip", true}, {"rm -rf packages/p1", true}, {"rm -rf packages", true},
	} {
		b.Run(c.script, func(b *testing.B) {
			for b.Loop() {
				found := checkShell(c.script, place).Findings
				if len(found) > 0 != c.stops {
					b.Fatal(found)
				}
			}
		})
	}
}

func FuzzCheckOnDisk(f *testing.F) {
	place := newProject(f, `edit README.md; new notes.md; makefile 'a:\n\trm -r $(D)\n'`)
	for _, scenario := range examplesIn(f, "accidents.txt")[:40] {
		f.Add(scenario[strings.LastIndex(scenario, "¦")+len("¦"):])
	}
	f.Add(`find . \( -name a -o ! -size +1k \) -mtime -1 -delete; case $1 in a) cd b;; esac; [ a = ]; trap a EXIT; a >! b; make D=src`)
	f.Fuzz(func(t *testing.T, script string) {
		// As a file, it takes the paths that only scripts do.
		require.NoError(t, os.WriteFile(place.Workspace+"/a.sh", []byte(script), 0o600))
		assert.LessOrEqual(t, len(checkShell("sh a.sh one; "+script, place).Findings), 64)
	})
}
