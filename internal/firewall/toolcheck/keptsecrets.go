package toolcheck

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/files/regularfile"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/secrets"
)

// Whether a file of the workspace holds a secret, by what is in it.

const maxDotenv = 64 << 10

func (j *judge) arePlainSettings(text string) bool {
	return len(text) < maxDotenv && secrets.OnlySettings(text) && len(secrets.FindInSettings(j.ctx, text)) == 0
}

// isEncrypted recognises a file of sops or of Ansible's vault, unless the call may have opened it by now.
func (j *judge) isEncrypted(name string) bool {
	earlier := j.result.Trace.Steps[:max(0, len(j.result.Trace.Steps)-1)]
	if !j.looks() || j.shell.Wrote(name) || j.shell.Source != nil || j.result.Trace.Partial || !j.shell.Spend(lookupCost) ||
		slices.ContainsFunc(earlier, func(step Step) bool { return !inert.Has(step.Name) && step.Name != "git" }) {
		return false
	}
	text := regularfile.Text(native(name), maxDotenv)
	return j.shell.Spend(len(text)) && j.isSealed(text)
}

// isSealed is false of a file that has a live secret beside its encrypted ones.
func (j *judge) isSealed(text string) bool {
	return (strings.HasPrefix(text, "$ANSIBLE_VAULT;") || sopsSeal().MatchString(text)) && len(text) < maxDotenv &&
		len(secrets.Find(j.ctx, sopsValue().ReplaceAllString(text, ""))) == 0
}

var (
	sopsSeal  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`mac"? ?[:=] ?"?ENC\[AES256_GCM,`) })
	sopsValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`ENC\[AES256_GCM,[^]]*]`) })
)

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
