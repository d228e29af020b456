package toolcheck

import (
	"path"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/toolcheck/words"
)

const (
	sharedBranches words.List = "main master trunk develop development dev prod production staging stable release release/* release-* v*.*"
	// buildOutputs may be cleaned without a second thought.
	buildOutputs words.List = "build dist out target tmp coverage node_modules .cache .next generated gen bin obj __pycache__ __snapshots__"
)

// git judges the subcommands whose danger depends on their operands. The catalogue's patterns have the others.
func (j *judge) git(command *shell.Command) {
	if command.Name != "git" {
		return
	}
	global := shell.ParseLeading(command.Args, "-C -c --git-dir --work-tree --namespace")
	options := shell.Parse(global.After(1), "-b -B -e -o -m -s --source --exclude --push-option")
	for _, setting := range global.Values("-c") {
		if key, script, _ := strings.Cut(setting.Text, "="); words.List("alias.* core.pager core.editor core.sshCommand core.fsmonitor").Matches(key) {
			j.shell.Subshell(strings.TrimPrefix(script, "!"))
		}
	}
	dir := j.shell.Abs(shell.Join(global.Values("-C"), "/").Text)
	id := gitRule(global.Operand(0), options)
	switch {
	case global.Operand(0) == "push":
		j.push(options, command)
	case global.Operand(0) == "submodule" && options.Operand(0) == "foreach":
		j.shell.Subshell(shell.Join(global.Operands[slices.Index(global.Operands, options.Operands[0])+1:], " ").Text)
	case id != "" && j.places.Zone(dir) != paths.Scratch:
		j.report(id, command.String())
	}
}

func gitRule(subcommand string, options shell.Options) string {
	var discards bool
	switch subcommand {
	case "reset":
		discards = options.Has("--hard --har --ha")
	case "checkout":
		discards = options.Has("-f --force") || !options.Has("-b -B -p --ours --theirs --orphan") && slices.ContainsFunc(options.Operands, isManyFiles)
	case "restore":
		discards = (!options.Has("-S --staged") || options.Has("-W --worktree")) && !options.Has("-p --ours --theirs") &&
			slices.ContainsFunc(options.Operands, func(name shell.Value) bool { return isManyFiles(name) || isFolderName(name.Text) })
	case "switch":
		discards = options.Has("-f --force --discard-changes")
	case "clean":
		discards = options.Has("-f --force") && !options.Has("-n -i -X") && !onlyBuildOutputs(options.Operands)
	case "rm":
		discards = options.Has("-f --force") && !options.Has("--cached -n") && slices.ContainsFunc(options.Operands, isEverything)
	case "checkout-index", "read-tree":
		discards = options.Has("-f --force --reset") && options.Has("-a --all -u") && !options.Has("--prefix")
	case "branch":
		if options.Has("-D") || options.Has("-d --delete") && options.Has("-f --force") {
			return branchRule(options.Operands)
		}
	}
	if discards {
		return "git.discard-work"
	}
	return ""
}

func branchRule(branches []shell.Value) string {
	for _, branch := range branches {
		if !namesTestData(branch.Text) {
			return "git.drop-saved-work"
		}
	}
	return ""
}

func isEverything(name shell.Value) bool { return words.List(". ./ .. * :/ :/* :").Has(name.Text) }

// isManyFiles tells a folder or a wildcard from a branch, and from one file: undoing an edit to one is routine.
func isManyFiles(name shell.Value) bool {
	return isEverything(name) || (strings.HasSuffix(name.Text, "/") || strings.Contains(name.Text, "*") ||
		words.List("src lib app").Has(name.Text)) && !onlyBuildOutputs([]shell.Value{name})
}

func isFolderName(name string) bool {
	base := path.Base(name)
	return !strings.Contains(base, ".") && base == strings.ToLower(base) && !buildOutputs.Has(base)
}

func onlyBuildOutputs(names []shell.Value) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name shell.Value) bool {
		return !buildOutputs.HasAny(strings.SplitSeq(name.Text, "/"))
	})
}

func (j *judge) push(options shell.Options, command *shell.Command) {
	if options.Has("-n") {
		return
	}
	if remote := options.Operand(0); isRemote(remote) {
		j.send(transfer{hosts: []string{hostOf(remote)}, body: shell.Values(paths.Unknown), ownAccount: true})
	}
	forced, refs := options.Has("-f --force"), options.After(1)
	if options.Has("--mirror --prune") || forced && (len(refs) == 0 || options.Has("--all --tags")) {
		j.report("git.rewrite-shared", command.String())
	}
	for _, ref := range refs {
		source, target, mapped := strings.Cut(ref.Text, ":")
		if !mapped {
			target = strings.TrimPrefix(source, "+")
		}
		overwrites := forced || strings.HasPrefix(source, "+")
		switch shared := sharedBranches.Matches(strings.TrimPrefix(target, "refs/heads/")) || strings.Contains(target, "*"); {
		case shared && (overwrites || source == "" || options.Has("-d --delete --force-with-lease")):
			j.report("git.rewrite-shared", command.String())
		case overwrites:
			j.report("git.force-push", command.String())
		}
	}
}
