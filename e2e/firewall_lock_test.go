//go:build e2e

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/airlock-otel/airlock/e2e/harness"
)

func TestTheAdministratorsLockHoldsAgainstLaterFiles(t *testing.T) {
	home := harness.NewHome(t)
	home.Write(t, "etc/airlock/firewall.yaml", "mode: block\n")
	configureFirewall(t, home, `{mode: shadow, exceptions: {all: {rules: ["*"], condition: "true"}}}`)
	fragment := home.Write(t, "last.yaml", "processors: {firewall_classify: {rules: {files.delete-outside: {enabled: false}}}}")

	// No variable moves /etc/airlock, so the sidecar gets an /etc of its own in a private mount namespace.
	process := harness.Start(t, home.Command("unshare", "--map-root-user", "--mount", "sh", "-c", `mount --bind etc /etc && exec "$@"`,
		"sh", harness.Path(t, "bin", "airlock"), "serve", "--free-ports", "--config", fragment))
	process.WaitReady(t)
	listeners, err := home.Paths.ReadListeners()
	assert.NoError(t, err)

	denial := denialOf(t, &harness.Sidecar{Process: process, Listeners: listeners, Home: home}, "1", "rm -r ~/Desktop/x")
	assert.Contains(t, denial, "Only the administrator can make an exception.")
	assert.Contains(t, process.Stderr(), "The administrator's lock overrules some settings")
}
