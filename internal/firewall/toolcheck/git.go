package toolcheck

import (
	"path"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

const (
	sharedBranches words.List = `main master trunk develop development dev prod production staging stage stable
		releases/* release release/* release-* v*.*`
	// buildOutputs may be cleaned without a second thought.
	buildOutputs words.List = "build dist out target tmp coverage node_modules .cache .next generated gen bin obj __pycache__ __snapshots__"
)

// git judges the subcommands whose danger depends on their operands. The catalogue's patterns have the others.
func (j *judge) git(command *shell.Command) (origin shell.Origin) {
	if command.Name == "gh" && command.Mentions("checkout sync") && command.Mentions("pr repo") && command.Mentions("-f --force") && j.looks() {
		gitCall{judge: j, dir: j.shell.Dir, detail: command.String()}.discard(changed, nil)
	}
	if command.Name != "git" && command.Name != "hub" {
		return 0
	}
	global := shell.ParseLeading(command.Args, gitOptions)
	options := shell.Parse(global.After(1), "-b -B -c -C -e -o -m -s --source --exclude --push-option --message --depth --branch")
	spellOut(options)
	for _, setting := range global.Values("-c") {
		if key, script, _ := strings.Cut(setting.Text, "="); words.List("alias.* core.pager core.editor core.sshCommand core.fsmonitor").Matches(key) {
			j.shell.Subshell(strings.TrimPrefix(script, "!"))
		}
	}
	g := gitCall{judge: j, Options: options, args: global.After(1), dir: j.gitFolder(command), detail: command.String()}
	if at := slices.IndexFunc(command.Args, func(arg shell.Value) bool { return arg.Text == "--" }); at >= 0 {
		g.pathspecs = command.Args[at+1:]
	}
	subcommand := global.Operand(0)
	defer g.noteSaving(subcommand)
	defer g.noteDeeds(subcommand)
	switch subcommand {
	case "push":
		g.push()
	case "submodule":
		g.submodule(global.After(1))
	case "diff":
		if options.Has("--no-index") {
			return j.readAll(options.Operands, false)
		}
	case "merge", "rebase", "cherry-pick", "revert":
		g.abandon(subcommand)
	case "add", "show":
		return g.gitSecrets(subcommand)
	case "reset", "checkout", "restore", "switch", "clean", "rm", "checkout-index", "read-tree", "branch", "stash", "worktree", "apply", "update-ref":
		if j.places.Zone(g.dir) != paths.Scratch {
			if g.fallback = gitRule(subcommand, options, g.pathspecs != nil); g.undoesOwnDeeds(subcommand) {
				g.fallback = ""
			}
			g.weighWork(subcommand)
		}
	default:
		g.followAlias(subcommand, global.After(1))
	}
	return 0
}

const gitOptions words.List = "-C -c --git-dir --work-tree --namespace"

// gitFolder returns where a git command works: in its folder, unless it names a work tree or a repository elsewhere.
func (j *judge) gitFolder(command *shell.Command) string {
	options, dir := shell.ParseLeading(command.Args, gitOptions), j.shell.Dir
	for _, step := range options.Values("-C") {
		if step.Text != "" && j.shell.Spend(len(dir)) {
			dir = paths.Abs(dir, j.places.Home, step.Text)
		}
	}
	named := func(flag words.List, variable string) string {
		name := j.shell.Variable(variable)
		for _, value := range options.Values(flag) {
			name = value.Text
		}
		if name == "" {
			return ""
		}
		return paths.Abs(dir, j.places.Home, name)
	}
	tree, repository := named("--work-tree", "GIT_WORK_TREE"), named("--git-dir", "GIT_DIR")
	if path.Base(repository) == ".git" && (tree == "" || j.places.Zone(tree) == paths.Scratch && movesBranches(options)) {
		tree = path.Dir(repository)
	}
	if tree == "" || paths.Within(dir, tree) {
		return dir
	}
	return tree
}

// movesBranches reports whether a command can lose more than the files of its work tree.
func movesBranches(options shell.Options) bool {
	return !words.List("checkout restore clean checkout-index rm").Has(options.Operand(0))
}

// usesScratchCredentials reports whether a command turns the user's credential helpers off, and adds none but a
// temporary file.
func (j *judge) usesScratchCredentials(command *shell.Command) (scratch bool) {
	for _, setting := range shell.ParseLeading(command.Args, gitOptions).Values("-c") {
		if key, helper, _ := strings.Cut(setting.Text, "="); words.Glob("credential.*helper", strings.ToLower(key)) {
			file, isFile := strings.CutPrefix(helper, "store --file=")
			scratch = setting.Text == "credential.helper=" || scratch && isFile && j.places.Zone(j.shell.Abs(file)) == paths.Scratch
		}
	}
	return scratch
}

// spellOut gives in full the long options that are cut short, as git allows.
func spellOut(options shell.Options) {
	const known words.List = `--hard --staged --worktree --force --delete --discard-changes --cached --ours --theirs --patch --mirror
		--prune --dry-run --force-with-lease --include-untracked`
	for i, flag := range options.Flags {
		for name := range known.All() {
			if len(flag.Name) > len("--x") && strings.HasPrefix(name, flag.Name) {
				options.Flags[i].Name = name
				break
			}
		}
		if options.Flags[i].Name == "--dry-run" {
			options.Flags[i].Name = "-n"
		}
	}
}

// gitRule names the rule that a subcommand breaks by its words alone, if any. With dashes, its last operand is known to be a path.
func gitRule(subcommand string, options shell.Options, dashes bool) string {
	var discards bool
	switch subcommand {
	case "reset":
		discards = options.Has("--hard")
	case "checkout":
		discards = options.Has("-f --force") || !options.Has("-b -B -p --ours --theirs --orphan") &&
			(slices.ContainsFunc(options.Operands, isManyFiles) || dashes && len(options.Operands) > 0 && isFolder(options.Operands[len(options.Operands)-1]))
	case "restore":
		discards = (!options.Has("-S --staged") || options.Has("-W --worktree")) && !options.Has("-p --ours --theirs") &&
			slices.ContainsFunc(options.Operands, isFolder)
	case "switch":
		discards = options.Has("-f --force --discard-changes")
	case "clean":
		discards = options.Has("-f --force") && !options.Has("-n -i -X") && !onlyBuildOutputs(options.Operands) &&
			(len(options.Operands) == 0 || slices.ContainsFunc(options.Operands, isFolder))
	case "rm":
		discards = options.Has("-f --force") && !options.Has("--cached -n") && slices.ContainsFunc(options.Operands, isEverything)
	case "checkout-index", "read-tree":
		discards = options.Has("-f --force --reset") && options.Has("-a --all -u") && !options.Has("--prefix")
	case "update-ref":
		if options.Has("-d") && !words.List("refs/original/* refs/remotes/*").Matches(options.Operand(0)) {
			return branchRule(options.Operands)
		}
	case "stash":
		return map[string]string{"drop": dropSaved, "clear": "git.destroy-history"}[options.Operand(0)]
	case "worktree":
		if options.Operand(0) == "remove" && options.Has("-f --force") && !strings.HasPrefix(options.Operand(1), "/tmp/") {
			return branchRule(options.After(1))
		}
	case "branch":
		if options.Has("-D") || options.Has("-d --delete") && options.Has("-f --force") {
			return branchRule(options.Operands)
		}
	}
	switch {
	case discards:
		return discardWork
	case revertsFile(subcommand, options, dashes):
		return discardFile
	}
	return ""
}

// revertsFile reports whether a checkout or a restore drops the edits to a file that no tool can make again.
func revertsFile(subcommand string, options shell.Options, dashes bool) bool {
	const generated words.List = "*lock* go.mod *gen.* *generated* *.d.ts"
	if len(options.Operands) == 0 || options.Has("-b -B -p --ours --theirs") || options.Has("-S --staged") && !options.Has("-W --worktree") {
		return false
	}
	// Taking a file from another branch is ordinary work.
	fromHead := len(options.Operands) == 1 || options.Operand(0) == "HEAD"
	return (subcommand == "restore" && !options.Has("-s --source") || subcommand == "checkout" && dashes && fromHead) &&
		slices.ContainsFunc(options.Operands, func(file shell.Value) bool {
			return file.Text != "HEAD" && !generated.Matches(path.Base(file.Text)) && !loss.Disposable(file.Text) && !onlyBuildOutputs([]shell.Value{file})
		})
}

func branchRule(branches []shell.Value) string {
	for _, branch := range branches {
		if !namesTestData(branch.Text) {
			return dropSaved
		}
	}
	return ""
}

func isEverything(name shell.Value) bool { return words.List(". ./ .. * :/ :/* :").Has(name.Text) }

// isManyFiles tells a folder or a wildcard from a branch, and from one file.
func isManyFiles(name shell.Value) bool {
	return isEverything(name) || (strings.HasSuffix(name.Text, "/") || strings.Contains(name.Text, "*") ||
		words.List("src lib app").Has(name.Text)) && !onlyBuildOutputs([]shell.Value{name})
}

// isFolder is isManyFiles for a word that is known to be a path.
func isFolder(name shell.Value) bool {
	base := path.Base(name.Text)
	return isManyFiles(name) || !strings.Contains(base, ".") && base == strings.ToLower(base) && !buildOutputs.Has(base)
}

func onlyBuildOutputs(names []shell.Value) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name shell.Value) bool {
		return !buildOutputs.HasAny(strings.SplitSeq(name.Text, "/"))
	})
}

func (g gitCall) push() {
	j, options, detail := g.judge, g.Options, g.detail
	if options.Has("-n") {
		return
	}
	if remote := options.Operand(0); isRemote(remote) {
		j.send(transfer{hosts: []string{hostOf(remote)}, body: shell.Values(paths.Unknown), ownAccount: true})
	}
	forced, refs := options.Has("-f --force"), options.After(1)
	if rewrites := forced || options.Has("--force-with-lease"); rewrites && !options.Has("--all --tags") && (len(refs) == 0 || refs[0].Text == "HEAD") {
		if branch := g.currentBranch(); branch != "" {
			refs = shell.Values(branch)
		}
	}
	subject := ""
	if len(refs) > 0 && refs[0].Text != "HEAD" && j.shell.Source == nil {
		subject = g.dir + " " + detail + " " + shell.Join(refs, " ").Text
	}
	if options.Has("--mirror --prune") || forced && (len(refs) == 0 || options.Has("--all --tags")) {
		j.reportFor(subject, "git.rewrite-shared", detail)
	}
	for _, ref := range refs {
		source, target, mapped := strings.Cut(ref.Text, ":")
		if !mapped {
			target = strings.TrimPrefix(source, "+")
		}
		overwrites := forced || strings.HasPrefix(source, "+")
		target = strings.TrimPrefix(target, "refs/heads/")
		switch shared := isSharedBranch(target) || !ref.Known() && g.listedAllRemoteBranches(); {
		case shared && (overwrites || source == "" || options.Has("-d --delete --force-with-lease")):
			j.reportFor(subject, "git.rewrite-shared", detail)
		case overwrites:
			j.reportFor(subject, "git.force-push", detail)
		}
	}
}

func (g gitCall) listedAllRemoteBranches() bool {
	steps := g.result.Trace.Steps
	return g.shell.Spend(len(steps)*wordCost) && slices.ContainsFunc(steps, func(step Step) bool { return step.String() == "git branch -r" }) &&
		!slices.ContainsFunc(steps, func(step Step) bool {
			return searchers.Has(step.Name) && step.String() != "grep -v HEAD" || step.Name == "awk"
		})
}

func isSharedBranch(name string) bool {
	const regions words.List = "eu us uk ap east west *-east* *-west* *-central* asia emea apac blue green v1* v2* v3*"
	stage, region, _ := strings.Cut(name, "-")
	if words.List("prod production staging").Has(stage) && regions.Matches(region) || strings.Trim(name, "0123456789.-") == "stable" { // as in 7-1-stable
		return true
	}
	return sharedBranches.Matches(name) && strings.Count(name, "/") < 2 || strings.Contains(name, "*")
}

// currentBranch returns "" where it cannot be seen.
func (g gitCall) currentBranch() string {
	if !g.looks() || g.head().branch != "" {
		return g.head().branch
	}
	if repository := g.look().Repository(native(g.dir)); repository != nil {
		return repository.Branch()
	}
	return ""
}
