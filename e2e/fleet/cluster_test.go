//go:build e2e

package fleet

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/airlock-otel/airlock/e2e/harness"
)

// cluster is a real etcd, kube-apiserver and kube-controller-manager. It makes pods, but has no node to run them.
type cluster struct {
	home *harness.Home
}

func startCluster(t *testing.T, site *site) *cluster {
	c := &cluster{harness.NewHome(t)}
	etcd, peer, address, token := "http://"+harness.FreeAddress(t), "http://"+harness.FreeAddress(t), harness.FreeAddress(t), rand.Text()
	_, port, err := net.SplitHostPort(address)
	require.NoError(t, err)
	kubeconfig := c.home.Write(t, ".kube/config", fmt.Sprintf(`{kind: Config, apiVersion: v1, current-context: test,
  clusters: [{name: test, cluster: {server: "https://%s", certificate-authority: %q}}],
  users: [{name: test, user: {token: %s}}],
  contexts: [{name: test, context: {cluster: test, user: test, namespace: airlock}}]}`, address, site.certFile, token))

	harness.Start(t, c.command(t, "etcd", "--listen-client-urls", etcd, "--advertise-client-urls", etcd, "--listen-peer-urls", peer))
	server := harness.Start(t, c.command(t, "kube-apiserver", "--etcd-servers", etcd,
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--endpoint-reconciler-type", "none", "--secure-port", port,
		"--tls-cert-file", site.certFile, "--tls-private-key-file", site.keyFile, "--service-cluster-ip-range", "10.0.0.0/24",
		"--token-auth-file", c.home.Write(t, "users.csv", token+",admin,1,system:masters"), "--authorization-mode", "RBAC",
		"--service-account-issuer", "https://kubernetes.default.svc.cluster.local",
		"--service-account-key-file", site.keyFile, "--service-account-signing-key-file", site.keyFile))
	harness.Eventually(t, "the start of kube-apiserver", func() bool {
		require.False(t, server.Exited(), "kube-apiserver stopped")
		time.Sleep(time.Second) // leaves it the processor
		return c.command(t, "kubectl", "get", "--raw", "/readyz").Run() == nil
	})
	harness.Start(t, c.command(t, "kube-controller-manager", "--kubeconfig", kubeconfig, "--secure-port", "0", "--leader-elect=false",
		"--controllers", "serviceaccount,statefulset,job,disruption"))
	return c
}

func (c *cluster) command(t *testing.T, program string, args ...string) *exec.Cmd {
	return c.home.Command(harness.Path(t, ".tools", "kubernetes", "bin", program), args...)
}

func (c *cluster) kubectl(t *testing.T, args ...string) string {
	t.Helper()
	kubectl := harness.Run(t, c.command(t, "kubectl", append(args, "--warnings-as-errors")...))
	require.Zero(t, kubectl.ExitCode(), kubectl.Stderr())
	return kubectl.Stdout()
}

func (c *cluster) get(t *testing.T, result any, args ...string) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(c.kubectl(t, append([]string{"get", "--output", "json"}, args...)...)), result))
}

// awaitPods waits until the controllers have made this many pods with the label, and returns the first.
func (c *cluster) awaitPods(t *testing.T, count int, label string) podSpec {
	var pods struct{ Items []struct{ Spec podSpec } }
	harness.Eventually(t, "pods with "+label, func() bool {
		c.get(t, &pods, "pods", "--selector", label)
		return len(pods.Items) == count
	})
	return pods.Items[0].Spec
}
