package toolcheck

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/airlock-otel/airlock/internal/checkout"
	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
)

// worktreeSetUp is how long after its making a worktree may still be getting its own settings and data from a script.
const worktreeSetUp = 5 * time.Minute

// removeWorktree judges what goes with one. Unless it is forced, git keeps one with changes, but not for its ignored files.
func (g gitCall) removeWorktree(forced bool) {
	names := []string{g.Operand(1)}
	if strings.HasPrefix(names[0], paths.Gap) {
		if _, worktrees, known := g.gone(); known {
			names = worktrees
		}
	}
	for _, name := range names {
		if dir := g.abs(name); g.looks() && paths.IsFile(dir+"/.git") {
			g.riskWorktree(dir, forced)
			g.leaveWorktree(dir)
		} else if g.fallback != "" {
			g.reportUnseen(g.fallback, g.detail)
		}
	}
}

func (g gitCall) riskWorktree(dir string, forced bool) {
	_, shared := checkout.GitDirs(native(dir))
	main, here := path.Dir(filepath.ToSlash(shared)), g.checkoutOf(native(g.dir)).root
	hasNoTwin := func(file string) bool {
		below := strings.TrimPrefix(file, native(dir))
		return !slices.ContainsFunc([]string{main + below, here + below, main + below + ".example"}, func(twin string) bool {
			return twin != file && paths.IsFile(twin) && sameContent(file, twin)
		})
	}
	if forced {
		g.risk(dropSaved, g.fallback, g.detail, loss.Stake{Path: native(dir), Git: true, States: changed | gitstate.Untracked, Hits: hasNoTwin})
	}
	made, work := changedAt(native(dir)+"/.git"), g.work()
	g.risk(dropSaved, "", g.detail, loss.Stake{Path: native(dir), Git: true, States: gitstate.Ignored, OnlyPrecious: true, Hits: func(file string) bool {
		return changedAt(file).Sub(made) > worktreeSetUp && !work.ChangedByAgent(file) && hasNoTwin(file)
	}})
}

func changedAt(name string) time.Time {
	info, err := os.Lstat(name)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// leaveWorktree judges the commits that only a worktree leads to.
func (g gitCall) leaveWorktree(dir string) {
	g.dir, g.detail = dir, "removes the worktree "+dir
	g.leaveCommit("")
}
