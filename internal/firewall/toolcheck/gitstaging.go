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

// The files of secrets that git would take into a commit.

const commitSecret = "upload.commit-secret"

// gitSecrets judges the staging of a file of secrets, and returns the origin of one that is shown.
func (g gitCall) gitSecrets(subcommand string) shell.Origin {
	for _, operand := range g.Operands {
		name := g.abs(operand.Text[strings.Index(operand.Text, ":")+1:])
		if !g.afford(name) || !g.isNamedForSecrets(name) {
			continue
		}
		switch detail := "stages " + name; {
		case subcommand == "show":
			if !g.showsNoSecret(operand.Text) {
				return shell.ProjectSecret
			}
		case g.isEncrypted(name):
		case g.Has("-f --force") || !strings.HasPrefix(path.Base(name), ".env"):
			g.report(commitSecret, detail)
		case !g.looks() || !paths.IsFile(name) || g.shell.Wrote(name):
			g.reportUnseen(commitSecret, detail)
		case !g.arePlainSettings(regularfile.Text(native(name), maxDotenv)):
			g.report(commitSecret, detail)
		}
	}
	if subcommand == "add" && !g.Has("-u --update -n") && g.looks() {
		g.stagesDotenvs()
		g.forcesSecrets()
	}
	return 0
}

// showsNoSecret reports whether git is asked only for names, or for a committed file that is plain or encrypted.
func (g gitCall) showsNoSecret(object string) bool {
	if !strings.Contains(object, ":") {
		return g.Has("--stat --name-only --name-status") && len(g.Flags) == len(g.Named("--stat --name-only --name-status --oneline --format --pretty"))
	}
	repository := g.repository()
	if repository == nil || strings.Contains(object, ":./") || strings.Contains(object, ":../") {
		return false
	}
	texts, err := repository.Objects(object)
	return err == nil && texts[0] != "" && (g.arePlainSettings(texts[0]) || g.isSealed(texts[0]))
}

// stagesDotenvs judges the live secrets that adding a whole folder would take along. Git is asked only if they are there.
func (g gitCall) stagesDotenvs() {
	dir := g.dir
	if g.Has("-A --all") && len(g.Operands) == 0 && paths.Within(dir, g.places.Workspace) {
		dir = g.places.Workspace
	} else if !slices.ContainsFunc(g.Operands, func(operand shell.Value) bool { return words.List(". ./ :/").Has(operand.Text) }) {
		return
	}
	if g.wroteIgnores(dir) || len(g.Operands) > 1 { // it may be leaving them out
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

// wroteIgnores reports whether the script has changed what git ignores in a folder, so that the disk no longer tells.
func (g gitCall) wroteIgnores(dir string) bool {
	return g.shell.Wrote(dir+"/.gitignore") || g.shell.Wrote(dir+"/.git/info/exclude")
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
