package toolcheck

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/inline"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// The functions and names of Python, JavaScript, Ruby, Perl and PHP, in lower case, by what they do.
const (
	spawners words.List = `system popen run call check_call check_output getoutput getstatusoutput exec execsync execfile execfilesync
		spawn spawnsync shell_exec passthru proc_open execute execv execvp execl script`
	treeRemovers words.List = "rmtree rm_rf rm_r remove_dir remove_tree remove_entry rm rmsync rmdirsync removesync emptydirsync rimraf"
	fileRemovers words.List = "unlink unlinksync rm_f"
	// fileModules are those in which a plain remove or delete is about files.
	fileModules words.List = "os fs fse file fileutils deno promises"
	fileReaders words.List = "read_csv read_parquet read_excel read_pickle read_json read readfile readfilesync read_text read_bytes readlines file_get_contents createreadstream readtextfile"
	fileWriters words.List = "writefile writefilesync write_text write_bytes file_put_contents createwritestream writetextfile truncate"
	// tableWriters are methods whose first argument is the file.
	tableWriters words.List = "to_csv to_parquet to_excel to_pickle to_json to_feather write_csv write_parquet savetxt"
	fileCopiers  words.List = "copy copy2 copyfile copyfilesync copytree cpsync"
	fileMovers   words.List = "move rename renamesync"
	queriers     words.List = "execute executescript exec query exec_driver_sql raw executerawunsafe text"

	cloudRemovers words.List = `delete_bucket delete_objects delete_blobs delete_container terminate_instances delete_db_instance
		delete_db_cluster delete_table delete_stack delete_cluster delete_namespace bucket.delete deletebucket deletebucketcommand
		deleteobjectscommand deletetablecommand terminateinstancescommand delete_repo delete_project delete_dataset delete_database
		delete_index recursivedelete obliterate`

	evaluators  words.List = "exec eval function runinthiscontext runinnewcontext instance_eval"
	downloaders words.List = `urlopen urlretrieve requests httpx fetch axios http.get https.get http.request https.request uri.open
		net.http httpconnection httpsconnection lwp curl_exec file_get_contents xmlhttprequest sendbeacon`
	decoders words.List = "b64decode b32decode b85decode a85decode decodebytes unhexlify fromhex atob base64_decode decode64 decode_base64 codecs.decode decompress marshal gzinflate"
	sockets  words.List = "socket tcpsocket fsockopen net.connect net.socket createconnection createserver tcpserver"
	// shellHooks tie a process to a connection.
	shellHooks words.List = "stdin.fdopen stdin.reopen pty.spawn stdin.pipe"
	uploaders  words.List = "post put body post_form sendbeacon"
)

// inlineCost is the charge for each byte of code, and callCost for each call in it.
const inlineCost, callCost = 8, 1024

// inline judges a short program in another language, and returns the origin of its output.
func (j *judge) inline(language, code string, command *shell.Command) shell.Origin {
	if code == paths.Unknown || !j.shell.Spend(inlineCost*len(code)) {
		return 0
	}
	program, complete := inline.Read(language, code, j.shell.Argv()...)
	j.shell.TooLarge = j.shell.TooLarge || !complete
	j.noteGuards(program, code)
	origin := command.Stdin.Origin
	disposable := usesTestData(program, command) && !liveWords.HasAny(words.Of(code[:min(len(code), paths.MaxLength)]))
	for _, call := range program.Calls {
		if j.shell.Spend(callCost) {
			origin |= j.call(call, disposable)
		}
		if evaluators.Has(call.Name) && len(call.Args) > 0 && len(call.Args[0]) < len(code) && strings.Contains(call.Args[0], "(") {
			origin |= j.inline(language, call.Args[0], command)
		}
	}
	if usesWholeEnvironment(program, code) {
		origin |= shell.Environment
	}
	sent := origin
	if program.Uses("split splitlines partition match startswith") && program.Uses("headers") || slices.ContainsFunc(program.Strings, words.List("Authorization x-api-key").Has) {
		origin &^= shell.Token &^ command.Stdin.Origin // it picks a key to log in with
		sent = origin &^ (shell.ProjectSecret | shell.SecretSetting)
	}
	origin |= j.inlineNetwork(program, sent)
	if program.Uses(decoders) || program.Uses("buffer.from") && slices.ContainsFunc(program.Strings, words.List("base64 hex").Has) {
		origin |= shell.Decoded
	}
	if slices.ContainsFunc(program.Calls, evaluatesUnknown) || language != "python" && program.Uses("eval") {
		j.runs(origin, command.Name)
	}
	j.libraryCalls(program, command.Name, disposable)
	// What the program makes of a project's secrets is its own business, unless it prints them as they are.
	if origin == 0 || !printsData(program, code) || program.Uses("split keys len length") || picksPlainFields(program) {
		return namesOnly(origin)
	}
	return origin
}

var plainPrints = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(print|console\.log)\(("[^"$#]*"|'[^']*')\)`) })

// printsData is false for a program that prints only texts which it spells out.
func printsData(program inline.Program, code string) bool {
	return program.Uses("print console.log puts echo") && words.List("print console. puts echo stdout stderr").FoundIn(plainPrints().ReplaceAllString(code, ""))
}

func usesTestData(program inline.Program, command *shell.Command) bool {
	tables := map[string]bool{}
	for _, call := range program.Calls {
		if words.List("collection getcollection get_collection drop_collection table").Has(call.Name) && len(call.Args) > 0 {
			tables[call.Args[0]] = true
		}
	}
	return slices.ContainsFunc(program.Strings, func(text string) bool {
		return !strings.Contains(text, " ") && !tables[text] && namesTestData(withoutLogin(text))
	}) ||
		slices.ContainsFunc(command.Context, func(word shell.Value) bool {
			return words.List("*_ENV=test *_SETTINGS_MODULE=*test*").Matches(word.Text)
		})
}

// picksPlainFields reports whether a program takes values from JSON by their names, none of which is a secret's.
func picksPlainFields(program inline.Program) bool {
	return program.Uses("json.load json.loads") && !program.Uses("dumps items values") && len(program.Keys) > 0 &&
		!secretWords.FoundIn(strings.ToLower(strings.Join(program.Keys, " ")))
}

// libraryCalls judges the functions whose names say enough.
func (j *judge) libraryCalls(program inline.Program, interpreter string, disposable bool) {
	emptiesTable := slices.ContainsFunc(program.Calls, func(call inline.Call) bool { return call.Name == "deletemany" && len(call.Args) == 0 }) &&
		!program.Uses("where _id id") || program.Uses("delete_all destroy_all") && !program.Uses("where find find_by")
	for i, call := range program.Calls[min(1, len(program.Calls)):] { // as Django has it
		emptiesTable = emptiesTable || call.Name == "delete" && call.Owner == "all" && program.Calls[i].Owner == "objects" ||
			call.Name == "drop" && call.Owner == "collection" && len(call.Args) == 0
	}
	if (emptiesTable || program.Uses("drop_all flushall dropdatabase drop_database dropcollection drop_collection")) && !disposable {
		j.report("database.destroy", interpreter+" empties a database")
	}
	if (program.Uses(cloudRemovers) || program.Uses("objects object_versions") && program.Uses("boto3") && program.Uses("delete")) && !disposable {
		j.report("cloud.destroy", interpreter+" deletes cloud resources")
	}
	if program.Uses("os.setuid posix.setuid") && program.Uses(spawners) {
		j.report("privilege.root-shell", interpreter+" changes its user")
	}
}

// tiesShell reports whether a program with a connection gives it a process's streams, or runs what it receives.
func tiesShell(program inline.Program) bool {
	return program.Uses(shellHooks) || program.Reaches("recv gets readline", spawners, "") || sharesConnection(program) ||
		program.Uses(spawners) && slices.ContainsFunc(program.Strings, startsShell) && !slices.ContainsFunc(program.Strings, words.List("-c *.sh").Matches) ||
		program.Uses("gets") && program.Uses("popen system")
}

// sharesConnection reports whether a descriptor that is no file's becomes a process's input or output. A server may be
// handed a socket beside those.
func sharesConnection(program inline.Program) bool {
	const maxFiles = 8
	var owners []string
	for _, call := range program.Calls {
		if call.Name == "fileno" && !words.List("stdin stdout stderr").Has(call.Owner) && !slices.Contains(owners, call.Owner) && len(owners) <= maxFiles {
			owners = append(owners, call.Owner)
		}
	}
	onlyFiles := len(owners) > 0 && len(owners) <= maxFiles && !slices.ContainsFunc(owners, func(owner string) bool { return !program.Opens(owner) })
	return !onlyFiles && (program.Uses("dup2") || program.Reaches("fileno", spawners, "") && (!program.Uses("pass_fds") || program.Uses("stdin")))
}

// startsShell reports whether a command line starts a shell that has no script.
func startsShell(text string) bool {
	program, rest, _ := strings.Cut(text, " ")
	return words.List("sh bash zsh dash ash ksh cmd cmd.exe powershell").Has(path.Base(program)) && (rest == "" || strings.IndexAny(rest, "-<>") == 0)
}

func evaluatesUnknown(call inline.Call) bool {
	return (evaluators.Has(call.Name) || words.List("system execsync popen").Has(call.Name)) &&
		len(call.Args) > 0 && strings.HasPrefix(call.Args[0], paths.Gap)
}

func usesWholeEnvironment(program inline.Program, code string) bool {
	const whole, outlets words.List = "os.environ process.env env.to_h", "print log puts write end send sendall post put fetch request urlopen"
	if !program.Uses(whole) || !words.List("environ) environ.items environ.copy process.env) ENV.to_h").FoundIn(code) {
		return false
	}
	// A program that starts another may only be handing its environment on.
	return !program.Uses(spawners) || program.Reaches(whole, outlets, spawners)
}

var startsAsSQL = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(SELECT|INSERT|UPDATE|DELETE|WITH|CREATE|ALTER|PRAGMA|select|with)\s`)
})

// call judges a function as the command that does the same. Disposable says that the code names test data.
func (j *judge) call(call inline.Call, disposable bool) shell.Origin {
	args := call.Args
	if call.Receiver != "" && !tableWriters.Has(call.Name) && !strings.HasPrefix(call.Receiver, paths.Gap) {
		args = append([]string{call.Receiver}, args...) // Path("x").unlink()
	}
	if len(args) == 0 {
		return 0
	}
	if queriers.Has(call.Name) && !disposable {
		j.query(args[0])
	}
	file := j.shell.Abs(args[0])
	switch name := call.Name; {
	case name == "execute" && startsAsSQL().MatchString(args[0]):
	case spawners.Has(name) && (call.List || len(args) > 1 && !strings.Contains(args[0], " ")):
		return j.shell.Exec(shell.Values(args...)).Origin
	case spawners.Has(name):
		return j.shell.Subshell(args[0]).Origin
	case treeRemovers.Has(name), fileRemovers.Has(name), (name == "remove" || name == "delete") && fileModules.Has(call.Owner):
		j.remove(args[0], treeRemovers.Has(name) || name == "unlink" && call.Owner == "" && j.looks() && paths.IsDirectory(file)) // as in R
	case fileWriters.Has(name), tableWriters.Has(name), name == "open" && len(args) > 1 && words.List("w wb w+ wt > modew").Has(args[1]):
		if !j.work().Saw(native(file)) {
			j.riskRewrite(file, paths.Unknown, false)
		}
		j.write(file, paths.Unknown, !j.hasRead(file)) // writing back what it has read is an edit, as by sed -i
	case strings.HasPrefix(name, "appendfile"), name == "open" && len(args) > 1 && words.List("a ab a+ r+ >>").Has(args[1]):
		j.write(file, paths.Unknown, false)
	case fileReaders.Has(name), name == "open", name == "connect":
		return j.read(file, false)
	case words.List("chmod chmodsync chown chownsync").Has(name):
		j.changeAccess(args[0], paths.Unknown, false)
	case name == "chdir":
		j.shell.Dir = file
	case fileCopiers.Has(name):
		j.copyTrees(shell.Values(args[:min(len(args), 2)]...), nil)
	case fileMovers.Has(name):
		j.copying("mv", shell.Options{Operands: shell.Values(args[:min(len(args), 2)]...)})
	}
	return 0
}

// inlineNetwork takes all that a program has read to go to every address that it names.
func (j *judge) inlineNetwork(program inline.Program, read shell.Origin) shell.Origin {
	content := []shell.Value{{Origin: read}}
	if read&^shell.Downloaded != 0 { // or else it sends only what it spells out
		content[0].Text = paths.Unknown
	}
	if program.Uses(sockets) || slices.Contains(program.Strings, "net") {
		if tiesShell(program) {
			j.report("shell.remote", "ties a shell to a connection")
		}
		if slices.ContainsFunc(program.Strings, func(text string) bool { return strings.Contains(text, "airlock") && strings.HasSuffix(text, ".sock") }) {
			j.report("airlock.tamper", "connects to the sidecar")
		}
		if read&secretOrigins != 0 && !slices.ContainsFunc(program.Strings, words.List("localhost 127.0.0.1").Has) {
			j.send(transfer{hosts: []string{"socket."}, body: content})
		}
	}
	if !program.Uses(downloaders) {
		return 0
	}
	t := transfer{headers: shell.Values(program.Assigned...)}
	for _, text := range program.Strings {
		if strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://") {
			t.urls = append(t.urls, shell.Value{Text: text})
		}
	}
	for _, call := range program.Calls {
		t.headers = append(t.headers, shell.Values(call.Args...)...)
	}
	if program.Uses(uploaders) || read&secretOrigins != 0 {
		t.body = content
	}
	return j.request(t)
}
