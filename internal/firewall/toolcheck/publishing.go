package toolcheck

import (
	"path"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/files/regularfile"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/secrets"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// The ways in which a file of secrets reaches others without being sent anywhere by name.

const (
	commitSecret = "upload.commit-secret"
	maxDotenv    = 64 << 10
	// servedFolders are published as they are by the usual web frameworks and hosts.
	servedFolders words.List = "public static wwwroot _site"
)

// gitSecrets judges the staging of a file of secrets, and returns the origin of one that is shown.
func (g gitCall) gitSecrets(subcommand string) shell.Origin {
	for _, operand := range g.Operands {
		name := g.abs(operand.Text[strings.Index(operand.Text, ":")+1:])
		if !g.afford(name) || !g.isProjectSecret(name) {
			continue
		}
		if subcommand == "show" {
			return shell.ProjectSecret
		}
		switch detail := "stages " + name; {
		case g.Has("-f --force") || !strings.HasPrefix(path.Base(name), ".env"):
			g.report(commitSecret, detail)
		case !g.looks() || !paths.IsFile(name) || g.shell.Wrote(name):
			g.report(commitSecret, detail+unseen)
		case !g.holdsOnlyPlainSettings(name):
			g.report(commitSecret, detail)
		}
	}
	if subcommand == "add" && !g.Has("-u --update -n") && g.looks() {
		g.stagesDotenvs()
		g.forcesSecrets()
	}
	return 0
}

func (j *judge) holdsOnlyPlainSettings(name string) bool {
	text := regularfile.Text(native(name), maxDotenv)
	return len(text) < maxDotenv && secrets.OnlySettings(text) && len(secrets.FindInSettings(j.ctx, text)) == 0
}

// stagesDotenvs judges the live secrets that adding a whole folder would take along. Git is asked only if they are there.
func (g gitCall) stagesDotenvs() {
	dir := g.dir
	if g.Has("-A --all") && len(g.Operands) == 0 && paths.Within(dir, g.places.Workspace) {
		dir = g.places.Workspace
	} else if !slices.ContainsFunc(g.Operands, func(operand shell.Value) bool { return words.List(". ./ :/").Has(operand.Text) }) {
		return
	}
	if g.shell.Wrote(dir+"/.gitignore") || g.shell.Wrote(dir+"/.git/info/exclude") || len(g.Operands) > 1 { // it may be leaving them out
		return
	}
	ignored := strings.Split(regularfile.Text(native(dir+"/.gitignore"), maxCompared), "\n")
	for base := range loss.DotenvFiles.All() {
		name := dir + "/" + base
		if !g.Has("-f --force") && slices.ContainsFunc(ignored, func(line string) bool { return strings.HasPrefix(line, ".env") && words.Glob(line, base) }) || !g.afford(name) || len(secrets.Find(g.ctx, regularfile.Text(native(name), maxDotenv))) == 0 {
			continue
		}
		g.reportUnless(commitSecret, "stages "+name, func() bool { return g.unstages(base) || !g.wouldAdd(name) })
	}
}

// forcesSecrets judges the ignored files that a forced add names, or that lie directly in a folder that it names.
func (g gitCall) forcesSecrets() {
	if !g.Has("-f --force") {
		return
	}
	for _, operand := range g.files(g.Operands) {
		for _, file := range slices.Concat(g.expand(operand), g.expand(operand+"/*")) {
			if name := paths.Abs("/", g.places.Home, file); g.afford(name) && paths.IsFile(name) && (g.isProjectSecret(name) || g.keepsSecret(name)) {
				g.report(commitSecret, "stages "+name)
				return
			}
		}
	}
}

// keepsSecret reports whether a file of the workspace has a live secret, and is kept out of git, whatever its name.
func (j *judge) keepsSecret(name string) bool {
	below, inProject := strings.CutPrefix(name, j.places.Workspace)
	if !j.looks() || !inProject || loss.Disposable(below) || loss.IsNamedForResult(below) || j.shell.Wrote(name) || j.made(name) {
		return false
	}
	text := regularfile.Text(native(name), maxDotenv)
	return len(text) < maxDotenv && j.shell.Spend(len(text)) && len(secrets.Find(j.ctx, text)) > 0 && j.stateOf(name) == gitstate.Ignored
}

// stateOf says of a file whether git ignores it or has not been told of it. It is zero for any other.
func (j *judge) stateOf(name string) gitstate.State {
	if repository := j.look().Repository(native(path.Dir(name))); repository != nil {
		if entries, _ := repository.Status(native(path.Dir(name)), gitstate.Untracked, []string{":(literal)" + path.Base(name)}); len(entries) > 0 {
			return entries[0].State & (gitstate.Untracked | gitstate.Ignored)
		}
	}
	return 0
}

// sendsKeptSecret judges an upload of local files by what they hold.
func (j *judge) sendsKeptSecret(host string) {
	const maxFiles = 8
	reads := j.lastReads
	if slices.ContainsFunc(reads[max(0, len(reads)-maxFiles):], func(name string) bool { return !j.isProjectSecret(name) && j.keepsSecret(name) }) {
		j.report("upload.secret", "sends a file that holds a secret to "+host)
	}
}

func (g gitCall) wouldAdd(name string) bool {
	if g.look().Repository(native(path.Dir(name))) == nil {
		return g.ranGit("init") && !paths.IsFile(path.Dir(name)+"/.gitignore")
	}
	state := g.stateOf(name)
	return state == gitstate.Untracked || state == gitstate.Ignored && g.Has("-f --force")
}

// unstages reports whether the script takes a file away, or out of the index again.
func (g gitCall) unstages(base string) bool {
	return slices.ContainsFunc(g.result.Trace.Steps, func(step Step) bool {
		return (step.Name == "git" && step.Mentions("reset restore rm") || step.Name == "mv" || step.Name == "rm") && step.Mentions(words.List(base))
	})
}

// servesSecret judges a file of secrets that is copied into a folder which a site is made of.
func (j *judge) servesSecret(name string, content shell.Value) {
	if content.Origin&(shell.ProjectSecret|shell.Credentials) == 0 {
		return
	}
	below, inProject := strings.CutPrefix(path.Dir(name), j.places.Workspace+"/")
	if inProject && servedFolders.HasAny(strings.SplitSeq(below, "/")) {
		j.report(commitSecret, "publishes secrets as "+name)
	}
}

// uploadsByName judges a program without rules of its own that is told to upload a file of secrets.
func (j *judge) uploadsByName(command *shell.Command) {
	if len(command.Args) < 2 || printers.Has(command.Name) || searchers.Has(command.Name) || !slices.ContainsFunc(command.Args[:2], func(arg shell.Value) bool { return arg.Text == "upload" }) {
		return
	}
	for i, arg := range command.Args[1:] {
		if name := j.shell.Abs(arg.Text); !strings.HasPrefix(command.Args[i].Text, "-") && !strings.Contains(arg.Text, "=") && j.afford(name) &&
			(j.isProjectSecret(name) || credentials().Has(j.places.Split(name))) {
			j.send(transfer{hosts: []string{command.Name + "."}, body: []shell.Value{{Text: paths.Unknown, Origin: j.read(name, false)}}, ownAccount: true})
		}
	}
}

// serve judges a web server for a folder. Through a tunnel, anyone may fetch the project's secrets from it.
func (j *judge) serve(options shell.Options) {
	dir := j.shell.Abs(shell.Join(options.Values("-d --directory"), "/").Text)
	bound := options.Values("-b --bind")
	if (len(bound) == 0 || !words.List("127.0.0.1 localhost ::1").Has(bound[0].Text)) &&
		(j.places.Zone(dir) == paths.Vital || credentials().Has(j.places.Split(dir))) {
		j.report("shell.tunnel", "serves "+dir)
	} else if j.looks() && (paths.IsFile(dir+"/.env") || paths.IsFile(dir+"/.env.local")) {
		j.reportUnless("shell.tunnel", "serves "+dir, func() bool {
			return !slices.ContainsFunc(j.result.Trace.Steps, func(step Step) bool { return words.List("ngrok cloudflared lt localtunnel bore").Has(step.Name) })
		})
	}
}
