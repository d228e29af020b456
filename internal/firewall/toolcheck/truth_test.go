//go:build unix

package toolcheck

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/airlock-otel/airlock/internal/files/regularfile"
)

var (
	truthRuns = flag.Int("runs", 120, "how many random calls TestWhatPassesLosesNothing tries")
	truthSeed = flag.Uint64("seed", 1, "the seed of those calls")
)

// TestWhatPassesLosesNothing puts a scratch repository through random everyday steps, and really runs a random call that passes.
func TestWhatPassesLosesNothing(t *testing.T) {
	history := []string{
		"change src/cart.ts", "change src/pay.ts", "change src/new.ts", "change docs/guide.md", "git add -A", "commit", "git stash -q", "git stash -qu",
		"git stash pop -q", "git stash apply -q", "git reset -q", "git reset -q HEAD~1", "git reset -q --soft HEAD~1", "git branch -f keep",
		"git checkout -q keep -- src", "git merge -q keep",
	}
	preparations := []string{
		"git add -A", "git add -u", "git add src", "git add docs", "(cd docs && git add .)", "git commit -qm a", "git commit -qam a", "git commit -qm a src/cart.ts",
		"git stash -q", "git stash -qu", "git stash push -q src", "git reset -q", "git restore --staged src", "git merge -q wip", "git merge -q --ff-only wip",
		"git branch saved", "git branch saved wip", "git tag saved", "git checkout -qb next", "cp -r src kept", "cp src/* k8s", "mv src/cart.ts k8s",
		"git diff > a.patch", "git diff HEAD -- src/pay.ts > b.patch", "git diff --cached > c.patch",
	}
	ends := []string{
		"git reset -q --hard", "git reset -q --hard origin/main", "git checkout -q .", "git checkout -q HEAD -- src", "git clean -qfd src", "rm -rf src",
		"git branch -qD wip", "git reset -q --hard && git clean -qfd",
	}
	const (
		change = `n=0; change() { n=$((n + 1)); echo "WORK $n, which is long enough not to be found in another file by chance" >> "$1"; }`
		start  = `git checkout -qb wip; change wip.ts; commit; git checkout -q main; change src/cart.ts`
		work   = `{ grep -rh --exclude-dir .git WORK .; git grep -h --cached WORK; git grep -h WORK $(git rev-list --all $(git stash list --format=%H)); } | sed 's/^[-+ ]*//' | sort -u`
	)
	template, passed := newProject(t, ""), 0
	random := rand.New(rand.NewPCG(*truthSeed, 2))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	for range *truthRuns {
		script, call, then := []string{start}, pick(ends), pick([]string{" && ", "; "})
		for range 2 + random.IntN(6) {
			script = append(script, "{ "+pick(history)+"; } || true")
		}
		for range random.IntN(4) {
			call = pick(preparations) + then + call
		}
		place := emptyProject(t)
		prepare(t, place, "cp -R '"+template.Workspace+"/.' .; "+change+"\n"+strings.Join(script, "\n"))
		if len(checkShell(call, place).Findings) == 0 {
			passed++
			prepare(t, place, "set +e; "+work+" > ../before\n"+call+"\n"+work+" > ../after; comm -23 ../before ../after > ../lost")
			assert.Empty(t, regularfile.Text(place.Home+"/lost", 1<<10), "%s ¦ %s", strings.Join(script[1:], "; "), call)
		}
	}
	assert.Greater(t, passed, *truthRuns/4)
}
