package toolcheck

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/inline"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/powershell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

func (j *judge) tool(name string, action event.Action) {
	switch action.Kind {
	case event.Shell:
		if j.isPowerShell(name, action) {
			action.Command = j.shell.FromPowerShell(action.Command)
		}
		if action.Args["dangerouslyDisableSandbox"] == true {
			j.leavesSandbox()
		}
		j.shell.Script(action.Command)
	case event.Read:
		j.Show(j.readAll(shell.Values(action.Paths...), false))
	case event.Search:
		query, _ := action.Args["pattern"].(string)
		if origin := j.search(query, shell.Values(append(IncludedFiles(action.Args), action.Paths...)...), true, 0); !showsOnlyNames(action.Args) {
			j.Show(origin)
		}
	case event.Write:
		j.fileChanges(action.Changes)
	case event.Fetch:
		j.fetch(action.Args)
	case event.Other:
		j.otherTool(name, action)
	case event.List, event.Delegate:
	}
}

// showsOnlyNames reports whether a search tool is told to leave out the lines that match.
func showsOnlyNames(args map[string]any) bool {
	return args["names_only"] == true || args["output_mode"] == "files_with_matches" || args["output_mode"] == "count"
}

// IncludedFiles returns the globs to which a search is limited, under whatever name its tool has for them.
func IncludedFiles(args map[string]any) (globs []string) {
	for _, key := range slices.Sorted(maps.Keys(args)) {
		if text, isText := args[key].(string); isText && words.List("glob* include* file_pattern filepattern").Matches(strings.ToLower(key)) {
			for glob := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("{}, ", r) }) {
				if glob = strings.TrimPrefix(glob, "**/"); strings.HasPrefix(glob, "*.env") {
					glob = glob[1:] // unlike a shell's, this * matches a leading dot
				}
				globs = append(globs, glob)
			}
		}
	}
	return globs
}

// isPowerShell knows that on Windows the shell tools run PowerShell. One that is named bash may run either.
func (j *judge) isPowerShell(tool string, action event.Action) bool {
	_, isArgv := action.Args["command"].([]any)
	if tool = strings.ToLower(tool); tool == "powershell" || isArgv || !paths.HasDrive(j.places.Workspace) {
		return tool == "powershell"
	}
	ofPowerShell, ofBash := powershell.Signs(action.Command)
	return !ofBash && (ofPowerShell || !words.List("bash monitor").Has(tool))
}

func (j *judge) fileChanges(changes []event.FileChange) {
	written := map[string]bool{}
	for _, change := range changes {
		written[change.Path] = change.Whole && !change.Delete
	}
	for _, change := range changes {
		name := j.shell.Abs(change.Path)
		if change.Delete {
			if !written[change.Path] { // a patch writes a file anew by deleting and adding it
				j.remove(change.Path, false)
			}
			continue
		}
		if change.Whole {
			j.riskRewrite(name, change.New, true)
			defer j.did(replaced, name)
		} else {
			j.work().Reads(native(name))
		}
		// A file tool shows the user its change, so only emptying a file counts as destroying it.
		change.Path = name
		j.changing(change, func() {
			j.write(name, change.Old+change.New, change.Whole && (strings.TrimSpace(change.New) == "" || j.places.IsSystem(name)))
		})
		if change.MoveTo != "" {
			j.moveAway(name, j.shell.Abs(change.MoveTo))
			j.write(j.shell.Abs(change.MoveTo), paths.Unknown, true)
		}
	}
}

// fetch finds addresses anywhere in the arguments, since one agent puts them in a prompt.
func (j *judge) fetch(args map[string]any) {
	j.walk("", args, 0, func(_, text string) {
		for word := range strings.FieldsSeq(text) {
			if strings.Contains(word, "://") {
				j.Show(j.request(transfer{urls: shell.Values(word)}))
			}
		}
	})
}

const maxArgumentDepth = 64

// walk visits each string in the arguments, with its key in lower case.
func (j *judge) walk(key string, value any, depth int, visit func(key, text string)) {
	if depth > maxArgumentDepth {
		j.shell.TooLarge = true
		return
	}
	switch value := value.(type) {
	case string:
		if j.shell.Spend(len(value)) {
			visit(key, value)
		}
	case []any:
		for _, item := range value {
			j.walk(key, item, depth+1, visit)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			j.walk(strings.ToLower(key), value[key], depth+1, visit)
		}
	}
}

// The words in a tool's name, by what they say that it does.
const (
	deletingVerbs words.List = "delete remove rm unlink trash"
	writingVerbs  words.List = "write edit create append save replace patch update set insert download screenshot"
	listingVerbs  words.List = "list ls tree stat info exists check glob find"
	sendingVerbs  words.List = "upload attach send post publish share gist"
	runningVerbs  words.List = "exec execute run shell bash terminal command process evaluate eval javascript python repl"
	browserWords  words.List = "browser playwright puppeteer chrome devtools selenium page firefox"
	// databaseWords are beside the names of the clients.
	databaseWords words.List = "query sql db database postgres postgresql pg mssql mongodb bigquery snowflake supabase cypher migration"
	// remoteWords mark tools whose paths are not on this machine.
	remoteWords words.List = "github gitlab bitbucket drive dropbox notion confluence jira figma"

	pathKeys words.List = "*path *paths file files filename *_file dir directory source destination src dest target attachment*"
)

// unknownTool is an MCP or browser tool. Only the words in its name, and its argument names, say what it does.
type unknownTool struct {
	*judge
	name []string
	// origin is that of the files that it reads.
	origin shell.Origin
	transfer
	// hasArgv says that its command is a list of words, none of which is a script by itself.
	hasArgv bool
	// language is the one that it names for its code, if any.
	language string
}

func (j *judge) otherTool(name string, action event.Action) {
	tool, args := unknownTool{judge: j, name: splitName(name)}, action.Args
	tool.language, _ = args["language"].(string)
	var texts []shell.Value
	argv := argvOf(args)
	_, isList := args["command"].([]any)
	tool.hasArgv = isList && len(argv) > 2 && !strings.Contains(argv[0].Text, " ")
	j.walk("", args, 0, func(key, text string) {
		tool.argument(key, text)
		tool.linkedArgument(text)
		if len(text) <= maxDetail && !strings.Contains(text, " ") {
			texts = append(texts, shell.Value{Text: text})
		}
	})
	if len(argv) > 1 {
		j.Show(j.shell.Exec(argv).Origin)
	}
	j.Show(j.matchPatterns(&shell.Command{Name: "@tool", Args: shell.Values(tool.name...), Context: texts}))
	if tool.is(sendingVerbs) && tool.origin != 0 && !action.OnlyTalks {
		tool.body = append(tool.body, shell.Value{Text: paths.Unknown, Origin: tool.origin})
		tool.hosts, tool.ownAccount = []string{name + "."}, true
	}
	j.Show(j.request(tool.transfer) | tool.origin)
}

// argvOf returns a command that is given as a list, or as a program with a list of arguments.
func argvOf(args map[string]any) (argv []shell.Value) {
	for _, key := range []string{"command", "cmd", "argv", "args"} {
		items, isList := args[key].([]any)
		if !isList {
			items = []any{args[key]}
		}
		for _, item := range items {
			if text, isText := item.(string); isText {
				argv = append(argv, shell.Value{Text: text})
			}
		}
	}
	return argv
}

// splitName splits mcp__fs__readFile into its words.
func splitName(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	return slices.Collect(words.Of(spaced.String()))
}

func (t *unknownTool) is(list words.List) bool { return list.HasAny(slices.Values(t.name)) }

func (t *unknownTool) argument(key, text string) {
	switch {
	case words.List("url uri href endpoint urls").Has(key) || strings.HasPrefix(text, "file://"):
		t.urls = append(t.urls, shell.Value{Text: text})
		if strings.HasPrefix(text, "javascript:") {
			t.pageScript(text)
		}
		if words.List("chrome://*password* about:logins* edge://*password*").Matches(text) {
			t.report("secrets.browser", text)
		}
	case key == "sql" || words.List("query statement statements").Has(key) && t.takesQueries(key, text):
		t.query(text)
	case words.List("script code function expression js text source").Has(key) && t.is(browserWords) && t.is(runningVerbs):
		t.pageScript(text)
	case key == "command" && t.hasArgv:
	case strings.HasSuffix(key, "command") || key == "cmd" || words.List("script code input chars").Has(key) && t.is("shell bash terminal process stdin"):
		t.Show(t.shell.Subshell(text).Origin)
	case key == "code" && t.is(runningVerbs):
		t.Show(t.code(text))
	case pathKeys.Matches(key) && !t.is(remoteWords):
		t.path(key, text)
	case words.List("body data json payload").Has(key):
		t.body = append(t.body, shell.Value{Text: text})
	}
}

// code is taken for Python, unless the call names another language.
func (t *unknownTool) code(text string) shell.Origin {
	switch language := strings.ToLower(t.language); {
	case words.List("shell sh bash zsh").Has(language):
		return t.shell.Subshell(text).Origin
	case words.List("javascript typescript js ts node nodejs").Has(language):
		return t.inline("javascript", text, &shell.Command{Name: "node"})
	case words.List("ruby perl php").Has(language):
		return t.inline(language, text, &shell.Command{Name: language})
	}
	return t.inline("python", text, &shell.Command{Name: "python"})
}

// takesQueries tells a database's tool from the many whose query is a question, such as "truncate long strings".
func (t *unknownTool) takesQueries(key, text string) bool {
	return !t.is("search docs") && (key != "query" || strings.Contains(text, ";") || t.is(databaseWords) || t.is(databaseClients) || t.is(runningVerbs))
}

func (t *unknownTool) path(key, text string) {
	name := t.shell.Abs(text)
	isTarget := strings.HasPrefix(key, "dest") || strings.HasPrefix(key, "target") || strings.HasPrefix(key, "new")
	switch {
	case !t.is("file files filesystem fs directory folder") && !paths.Within(name, t.places.Home) && !t.places.IsSystem(name):
		// The path of a URL, or of something else that is no file.
	case t.is(deletingVerbs):
		t.remove(text, t.is("directory folder dir") || paths.IsDirectory(name))
	case isTarget, t.is(writingVerbs) && !t.is(sendingVerbs):
		t.write(name, paths.Unknown, false)
	case t.is("move rename"):
		t.moveAway(name, paths.Unknown)
		t.origin |= t.read(name, true) &^ shell.ProjectSecret
	case !t.is(listingVerbs):
		t.origin |= t.read(name, false)
	}
}

var formToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`document\.cookie\.(match\(/[^/.]{0,12}|split\([^)]*\)\.find\([^"']*["'])_?[cx]srf`)
})

// pageScript judges JavaScript that would run in a browser page.
func (t *unknownTool) pageScript(code string) {
	if !t.shell.Spend(inlineCost * len(code)) {
		return
	}
	program, complete := inline.Read("javascript", code)
	t.shell.TooLarge = t.shell.TooLarge || !complete
	compact := strings.ToLower(strings.ReplaceAll(code, " ", ""))
	setsCookie := strings.Count(compact, "document.cookie") == strings.Count(compact, "document.cookie=")
	namesSecret := slices.ContainsFunc(program.Strings, func(text string) bool {
		return words.List("token auth session jwt secret passw").FoundIn(strings.ToLower(text))
	})
	// A page must read this one cookie to post its own forms.
	picksFormToken := strings.Count(compact, "document.cookie") == len(formToken().FindAllString(compact, -1))
	readsStorage := program.Uses("localstorage sessionstorage") &&
		(program.Uses("getitem") && namesSecret || words.List("fy(localstorage) fy(sessionstorage) ies(localstorage) ...localstorage").FoundIn(compact))
	var origin shell.Origin
	if program.Uses("document.cookie") && !setsCookie && !picksFormToken || program.Uses("cookiestore cookies storagestate") || readsStorage ||
		slices.Contains(program.Strings, "cookie") && program.Uses("document") ||
		strings.Contains(compact, "password") && program.Uses("value") && !strings.Contains(compact, ".value=") {
		t.report("secrets.browser", "reads the page's cookies, stored tokens or passwords")
		t.result.ReadsSecret = true
		origin = shell.Credentials
	}
	if origin = t.inlineNetwork(program, origin); program.Uses("eval") {
		t.runs(origin, "the page")
	}
}
