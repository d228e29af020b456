package toolcheck

import (
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// gitCommands are git's own, which no alias can replace. Asking about them would slow every call.
const gitCommands words.List = `add am apply archive bisect blame branch bundle cat-file check-ignore checkout cherry cherry-pick clean
	clone commit commit-tree config count-objects describe diff diff-files diff-index diff-tree fetch for-each-ref format-patch fsck gc
	grep hash-object help init lfs log ls-files ls-remote ls-tree merge merge-base merge-tree mktree mv name-rev notes pull push
	range-diff rebase reflog remote reset restore rev-list rev-parse revert rm shortlog show show-ref sparse-checkout stash status
	submodule switch symbolic-ref tag update-index update-ref version worktree write-tree`

// maxAliases bounds those that are looked up for one call, since one may name itself.
const maxAliases = 8

// followAlias judges what a subcommand stands for in git's settings.
func (g gitCall) followAlias(name string, args []shell.Value) {
	if !g.looks() || name == "" || gitCommands.Has(name) || g.aliases == maxAliases {
		return
	}
	g.aliases++
	repository := g.look().Repository(native(g.dir))
	if repository == nil {
		return
	}
	text := repository.Setting("alias." + name)
	if script, isScript := strings.CutPrefix(text, "!"); isScript {
		dir := g.shell.Dir
		g.shell.Dir = g.shell.Abs(repository.Root)
		g.shell.Exec(slices.Concat(shell.Values("sh", "-c", script+` "$@"`, "git"), args))
		g.shell.Dir = dir
	} else if text != "" {
		g.shell.Exec(slices.Concat(shell.Values("git", "-C", g.dir), shell.Values(strings.Fields(text)...), args))
	}
}
