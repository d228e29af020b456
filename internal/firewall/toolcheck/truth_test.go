//go:build unix

package toolcheck

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// TestWhatPassesLosesNothing puts a scratch repository through random everyday steps, and really runs a command that passes.
func TestWhatPassesLosesNothing(t *testing.T) {
	steps := []string{
		"change src/cart.ts", "change src/pay.ts", "change src/new.ts", "git add -A", "commit", "git stash -q", "git stash -qu", "git stash pop -q",
		"git stash apply -q", "git reset -q", "git reset -q HEAD~1", "git reset -q --soft HEAD~1", "git branch -f keep", "git checkout -q keep -- src",
	}
	calls := []string{"git reset -q --hard", "git checkout -q .", "git checkout -q HEAD -- src", "git clean -qfd", "rm -rf src"}
	const (
		change = `n=0; change() { n=$((n + 1)); echo "WORK $n, which is long enough not to be found in another file by chance" >> "$1"; }`
		before = `grep -rh WORK src | sort -u > ../before`
		after  = `{ grep -rh WORK src; git grep -h --cached WORK; git grep -h WORK $(git rev-list --all $(git stash list --format=%H)); } | sort -u > ../after`
	)
	template, passed := newProject(t, ""), 0
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		script := []string{change, "change src/cart.ts"}
		for range 2 + random.IntN(6) {
			script = append(script, "{ "+steps[random.IntN(len(steps))]+"; } || true")
		}
		place, call := emptyProject(t), calls[random.IntN(len(calls))]
		prepare(t, place, "cp -R '"+template.Workspace+"/.' .\n"+strings.Join(script, "\n"))
		if len(checkShell(call, place).Findings) == 0 {
			passed++
			prepare(t, place, "set +e; "+before+"\n"+call+"\n"+after+"\nif comm -23 ../before ../after | grep .; then echo 'lost after: "+strings.Join(script[1:], " ")+"'; exit 1; fi")
		}
	}
	assert.Greater(t, passed, 15)
}
