package firewall

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/airlock-otel/airlock/internal/event"
)

const settings = "PORT=3000\nDB_PASSWORD=letmein\n"

func attended(e event.Event) event.Event {
	e.Can.Ask, e.Can.ReplaceOutput = true, true
	return e
}

func outputOf(call event.Event, text string) event.Event {
	return with(output(text), func(e *event.Event) { e.Tool, e.Content.Action = call.Tool, call.Content.Action })
}

func TestSettingsNeedNoQuestionWhereTheyWillBeMasked(t *testing.T) {
	b := newBench(t, "")
	b.write(".env", settings)
	b.write("api/.env.local", settings)
	for _, e := range []event.Event{
		call("read", args{"filePath": ".env"}), call("grep", args{"pattern": "PASSWORD", "path": ".env"}),
		call("bash", args{"command": "cat .env.local", "workdir": "api"}),
		shell("cat .env"), shell("cat .env.absent"), shell(`cat "./.env" api/.env.local 2>/dev/null | grep -v '^#' | head -n 20`), shell("sed -n '1,80p' .env"),
		shell("sed -E 's/=.*/=<set>/' api/.env.local && cat .env"),
		shell("git status; ls -la .env && cat .env || echo none"), shell("cd api && grep -in password .env.local"),
		shell("if [ -f .env ]; then cat .env; else echo none; fi"), shell("[[ -f .env ]] && { echo found; cat .env; }"), shell("source .env; cat .env"),
		shell("grep PASSWORD .env* api/.env*"), shell("cat .env | findstr PASSWORD"), call("powershell", args{"command": "Get-Content .env"}),
		call("mcp__filesystem__read_text_file", args{"path": ".env"}), call("mcp__filesystem__read_multiple_files", args{"paths": []any{".env", "a.md"}}),
		call("mcp__acp__Read", args{"file_path": ".env"}), call("mcp__acp__Bash", args{"command": "head .env"}),
	} {
		assert.Equal(t, event.Allowed, b.enforcement(attended(e)), e.Content.Action.Args)
		assert.Regexp(t, `^PORT=3000\nDB_PASSWORD=\[airlock-masked:[^]]+]\n$`, b.judge(outputOf(e, settings)).Texts[0], e.Content.Action.Args)
	}
	b.write(".env", "")
	assert.Equal(t, event.Allowed, b.enforcement(attended(shell("cat .env"))))
	assert.Equal(t, event.Allowed, b.enforcement(outputOf(shell("cat .env.example"), settings)))
}

func TestASearchOfSettingsByGlobAsksOnlyWhereAValueCouldGetThrough(t *testing.T) {
	b := newBench(t, "")
	b.write(".env", settings)
	b.write(".env.example", "Copy this file.\n")
	b.write("api/.env.local", settings)
	grep := func(glob, path string) event.Event {
		return attended(call("grep", args{"pattern": "PASSWORD", "glob": glob, "path": path}))
	}
	for _, glob := range []string{".env*", "**/.env*", "*.env", ".env", "{.env,.env.local}"} {
		assert.Equal(t, event.Allowed, b.enforcement(grep(glob, ".")), glob)
		assert.NotContains(t, b.judge(outputOf(grep(glob, "."), "api/.env.local:2:DB_PASSWORD=tulip\n")).Texts[0], "tulip", glob)
	}
	assert.Equal(t, event.Allowed, b.enforcement(attended(call("grep", args{"pattern": "PASSWORD", "include": ".env*"}))))
	assert.Equal(t, event.Allowed, b.enforcement(outputOf(grep(".env.example", "."), settings)))
	assert.Equal(t, event.Asked, b.enforcement(grep("{.env,secrets.json}", ".")))
	assert.Equal(t, event.Asked, b.enforcement(attended(call("grep", args{"pattern": "PASSWORD=.*", "glob": ".env*", "-o": true}))))
	assert.Equal(t, event.Asked, b.enforcement(with(grep(".env*", "."), func(e *event.Event) { e.Can.ReplaceOutput = false })))

	b.write("web/deep/.env", "KEY=\"first\nsecond\"\n")
	b.write("a=b/.env", settings)
	for path, want := range map[string]event.Enforcement{"api": event.Allowed, ".": event.Asked, "web": event.Asked, "a=b": event.Asked} {
		assert.Equal(t, want, b.enforcement(grep(".env*", path)), path)
	}
}

func TestSettingsStillAskWhereAValueCouldGetThrough(t *testing.T) {
	b := newBench(t, "")
	b.write(".env", settings)
	b.write("api/.env", "KEY=\"first\nsecond\"\n")
	b.write("secrets.json", "{}")
	for _, command := range []string{
		"base64 .env", "cut -d= -f2 .env", "cat .env | rev", "cat .env | tr '\\n' ' '", "grep -o 'PASSWORD=.*' .env | cut -c5-", "head -c 22 .env",
		"sed s/=/:/ .env", "echo $(cat .env)", "cat .env > /tmp/x; rev /tmp/x", "cat .env secrets.json", "cat .env; xxd .env",
		"cat api/.env", "cd api; cat .env", "pushd api; cat .env", "rev .env >> .env; cat .env",
		"diff -y .env .env.example", "sed -i s/=/:/ .env; cat .env", "cat api/.env*", "{ cat .env; } | rev", "if true; then cat .env; fi > /tmp/x; rev /tmp/x", "if true; then cd api; else cd ..; fi; cat .env",
	} {
		verdict := b.judge(attended(shell(command)))
		assert.Equal(t, []any{event.Asked, "secrets.read-project"}, []any{verdict.Enforcement, verdict.Rule}, command)
	}
	assert.Equal(t, event.Asked, b.enforcement(with(attended(shell("cat .env")), func(e *event.Event) { e.Can.ReplaceOutput = false })))

	for rules, want := range map[string]event.Enforcement{
		"secret.in-output: {enabled: false}": event.Asked, "secret.in-output: {mode: shadow}": event.Asked, "secrets.read-project: {response: deny}": event.Denied,
	} {
		b := newBench(t, "rules: {"+rules+"}")
		b.write(".env", settings)
		assert.Equal(t, want, b.enforcement(attended(shell("cat .env"))), rules)
	}
}

func TestWhatTheModelWroteIsNoSecretFromIt(t *testing.T) {
	const own = "Vq8r" + "T2mXw7LpZ4"
	shown := "postgres://app:" + own + "@db/shop"
	for _, e := range []event.Event{
		shell("docker run -e POSTGRES_PASSWORD=" + own + " postgres"), shell(`psql -c "CREATE USER app PASSWORD '` + own + `'"`),
		call("write", args{"filePath": "compose.yaml", "content": "POSTGRES_PASSWORD: " + own + "\n"}),
		call("apply_patch", args{"patchText": "*** Begin Patch\n*** Add File: db.conf\n+" + shown + "\n*** End Patch"}),
		call("mcp__db__connect", args{"url": shown}), call("mcp__playwright__browser_type", args{"element": "Password", "text": own}),
		call("write", args{"filePath": "seed.py", "content": `create_user("ann", "` + own + `")`}),
	} {
		b := newBench(t, "")
		require.Equal(t, event.Masked, b.enforcement(output(shown)))
		b.judge(e)
		assert.Equal(t, event.Allowed, b.enforcement(output(shown)), e.Content.Action.Args)
		assert.Equal(t, event.Allowed, b.enforcement(reply(shown)))
		assert.Regexp(t, "^"+shown+` \[airlock-masked:`, b.judge(output(shown + " " + secret)).Texts[0])
		assert.Equal(t, event.Masked, b.enforcement(with(output(shown), func(e *event.Event) { e.Session = "ses_2" })))
	}

	b := newBench(t, "")
	b.judge(call("write", args{"filePath": ".env", "content": settings}))
	assert.Equal(t, event.Allowed, b.enforcement(outputOf(shell("cat .env"), settings)))
}

func TestAMaskThatOnlyFindsThePlaceIsNotWritten(t *testing.T) {
	b := newBench(t, "")
	line := b.judge(output("TOKEN=" + secret)).Texts[0]
	patch := func(hunk string) string {
		return "*** Begin Patch\n*** Update File: app.conf\n" + hunk + "\n*** End Patch"
	}
	for hunk, want := range map[string]event.Enforcement{
		"@@\n " + line + "\n-A=1\n+A=2":      event.Allowed,
		"@@ " + line + "\n-A=1\n+A=2":        event.Allowed,
		"-" + line + "\n+TOKEN=$TOKEN":       event.Allowed,
		"@@\n A=1\n+" + line:                 event.Denied,
		"@@\n " + line + "\n+" + line:        event.Denied,
		"@@\n-" + line + "\n+GITHUB_" + line: event.Denied,
	} {
		assert.Equal(t, want, b.enforcement(call("apply_patch", args{"patchText": patch(hunk)})), hunk)
		assert.Equal(t, want, b.enforcement(shell("apply_patch <<'EOF'\n"+patch(hunk)+"\nEOF")), hunk)
	}
	diff := "git apply <<'EOF'\n--- a/app.conf\n+++ b/app.conf\n@@ -1,2 +1,2 @@\n " + line + "\n-A=1\n+A=2\nEOF\n"
	assert.Equal(t, event.Allowed, b.enforcement(shell(diff)))
	assert.Equal(t, event.Denied, b.enforcement(shell(diff+" echo '"+line+"' > app.conf")))
	assert.Equal(t, event.Allowed, b.enforcement(shell("grep -rF '"+line+"' . | head")))
	assert.Equal(t, event.Denied, b.enforcement(shell("grep -q TOKEN app.conf || echo '"+line+"' >> app.conf")))
}

func TestASecretIsMaskedBetweenColours(t *testing.T) {
	const own = "Vq8r" + "T2mXw7LpZ4f3Kq9"
	b := newBench(t, "")
	for text, want := range map[string]string{
		"token: \x1b[32m" + secret + "\x1b[0m ok":                                   "token: \x1b[32m#\x1b[0m ok",
		"\x1b[01;31m\x1b[KDB_PASSWORD\x1b[m\x1b[K=" + own + "\n":                    "\x1b[01;31m\x1b[KDB_PASSWORD\x1b[m\x1b[K=#\n",
		"\x1b[1;34m\"password\"\x1b[0m\x1b[1;39m: \x1b[0;32m\"" + own + "\"\x1b[0m": "\x1b[1;34m\"password\"\x1b[0m\x1b[1;39m: \x1b[0;32m\"#\"\x1b[0m",
		`{"log": "\u001b[1m` + secret[:9] + `\u001b[0m` + secret[9:] + `"}`:         `{"log": "\u001b[1m#"}`,
	} {
		verdict := b.judge(output(text))
		require.Len(t, verdict.Texts, 1, text)
		assert.Equal(t, want, anyMask.ReplaceAllString(verdict.Texts[0], "#"))
	}
}

func TestTheReplyToAnEditOfSettingsIsMaskedLikeTheFile(t *testing.T) {
	edit := call("edit", args{"filePath": ".env", "oldString": "PORT=1", "newString": "PORT=2"})
	verdict := newBench(t, "").judge(outputOf(edit, "PORT=2\nADMIN_PASSWORD=sunshine\nMAX_TOKENS=4096\nGOOGLE_CREDENTIALS=./sa.json\n"))
	require.Len(t, verdict.Texts, 1)
	assert.Equal(t, "PORT=2\nADMIN_PASSWORD=#\nMAX_TOKENS=4096\nGOOGLE_CREDENTIALS=./sa.json\n", anyMask.ReplaceAllString(verdict.Texts[0], "#"))
}

var anyMask = regexp.MustCompile(`\[airlock-masked:[^]]+]`)

func TestAWeakPasswordThatTheModelPutInAFileOfSettingsIsNoSecretFromIt(t *testing.T) {
	for _, name := range []string{".env", ".env.local", ".dev.vars"} {
		b, read := newBench(t, ""), call("read", args{"filePath": name})
		require.Equal(t, event.Masked, b.enforcement(outputOf(read, settings)), name)
		b.judge(call("write", args{"filePath": name, "content": settings}))
		assert.Equal(t, event.Allowed, b.enforcement(outputOf(read, settings)), name)
	}
}

func TestTodaysFilesHaveNoSayOnAPastCall(t *testing.T) {
	b := newBench(t, "")
	b.write(".env", "KEY=\"first\nsecond\"\n")
	past := func(e event.Event) event.Event { return with(attended(e), func(e *event.Event) { e.Repeated = true }) }
	assert.Equal(t, event.Allowed, b.enforcement(past(shell("cat .env"))))
	assert.Equal(t, event.Allowed, b.enforcement(past(with(read(`C:\shop\.env.local`), func(e *event.Event) { e.Directory, e.Workspace = `C:\shop`, `C:\shop` }))))
	assert.Equal(t, event.Asked, b.enforcement(past(shell("base64 .env"))))
	inHome := func(e *event.Event) { e.Directory, e.Workspace, e.Home = "/home/ann", "/home/ann", "/home/ann" }
	assert.Equal(t, event.Allowed, b.enforcement(past(with(shell("cat .env"), inHome))))
	assert.Equal(t, event.Asked, b.enforcement(past(with(shell("cat .netrc"), inHome))))
}

func TestAPastCallFromWindowsNamesItsFile(t *testing.T) {
	for _, name := range []string{`C:\shop\src\a.go`, `src\a.go`} {
		e := with(read(name), func(e *event.Event) { e.Directory = `C:\shop` })
		assert.Equal(t, "read C:/shop/src/a.go", CommandOf(&e))
	}
}

func TestWhatAFilterOrAProgramShowsOfAFileOfSecretsIsMasked(t *testing.T) {
	const key, live = "Vq8r" + "T2mXw7LpZ4", "f3Kq9" + "ZxT7mWb2RvN8cLh"
	b := newBench(t, "")
	t.Setenv("HOME", filepath.Join(b.workspace, "..", "home"))
	b.write(".env", "DB_USER=postgres\r\nDB_PASSWORD=postgres\r\nSMTP_PASS='let me in'\r\nMAPS="+key+"\r\nSECRET_KEY="+live+"\r\n")
	b.write("[id]/.env.local", "SMTP_PASS=tulip\n")
	b.write("api/secrets.json", `{"db": {"host": "db", "password": "letmein"}, "maps": "`+key+`", "client_id": "4f9c2a7be01d4c55"}`)
	b.write("api/secrets.yaml", "db:\n  password: tulip\n")
	b.write("../home/.docker/config.json", `{"db": {"name": {"password": "letmein"}}}`)
	b.write("../home/.npmrc", "//a.example/:_authToken=x\n//b.example/:_password = letmein\n")
	for _, c := range []struct{ command, in, printed, want string }{
		{"sed 's/PASSWORD=.*/PASSWORD=***/' .env", "", "DB_USER=postgres\nDB_PASSWORD=***\nSMTP_PASS='let me in'\n", "DB_USER=postgres\nDB_PASSWORD=***\nSMTP_PASS='#'\n"},
		{"grep DB_ .env* | sort | uniq -c; docker ps", "", "1 DB_PASSWORD=postgres\npostgres:17\n", "1 DB_PASSWORD=#\npostgres:17\n"},
		{"grep ^MAPS .env | cut -d= -f2 | xargs echo got", "", "got " + key, "got #"},
		{"grep SMTP '[id]/.env.local' | cut -d= -f2", "", "tulip\n", "#\n"},
		{"grep -A9 db api/secrets.json", "", `"password": "letmein"}, "maps": "` + key + `", "client_id": "4f9c2a7be01d4c55"`, `"password": "#"}, "maps": "#", "client_id": "4f9c2a7be01d4c55"`},
		{"cd api && grep -A1 db secrets.yaml", "api", "db:\n  password: tulip\n", "db:\n  password: #\n"},
		{"sed 's/_authToken=.*/x/' ~/.npmrc", "", "//b.example/:_password = letmein\n", "//b.example/:_password = #\n"},
		{"grep -rn SMTP .", "", "./[id]/.env.local:1:SMTP_PASS=tulip\n./a.py:3:get('SMTP_PASS')\n", "./[id]/.env.local:1:SMTP_PASS=#\n./a.py:3:get('SMTP_PASS')\n"},
		{"diff .env.example .env", "", "< SMTP_PASS=\n---\n> SMTP_PASS='let me in'\n", "< SMTP_PASS=\n---\n> SMTP_PASS='#'\n"},
		{"diff -u .env '[id]/.env.local'", "", "-DB_PASSWORD=postgres\n+SMTP_PASS=tulip\n", "-DB_PASSWORD=#\n+SMTP_PASS=#\n"},
		{"jq -r .db.name ~/.docker/config.json", "", `{"password": "letmein"}`, `{"password": "#"}`},
		{"source .env && ./show", "", "postgres\nlet me in\n", "postgres\nlet me in\n"},
		{"python3 manage.py check", "api", "bad signature for " + live + ", user postgres", "bad signature for #, user postgres"},
	} {
		e := attended(shell(c.command))
		assert.Equal(t, event.Allowed, b.enforcement(e), c.command)
		seen := c.printed
		result := with(outputOf(e, c.printed), func(e *event.Event) { e.Workspace, e.Directory = b.workspace, filepath.Join(b.workspace, c.in) })
		if texts := b.judge(result).Texts; texts != nil {
			seen = anyMask.ReplaceAllString(texts[0], "#")
		}
		assert.Equal(t, c.want, seen, c.command)
	}
}
