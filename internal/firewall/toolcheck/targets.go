package toolcheck

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/airlock-otel/airlock/internal/files/regularfile"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
	"github.com/airlock-otel/airlock/internal/scan/tree"
)

const (
	clusterClients words.List = "kubectl oc k helm helmfile flux"
	// localClusters are the names that the tools for a cluster on one's own machine give to its context.
	localClusters words.List = "kind-* k3d-* minikube docker-desktop docker-for-desktop rancher-desktop orbstack colima colima-* microk8s crc-*"
	maxKubeconfig            = 1 << 20
)

// withTarget adds to a command's context the cluster or the Terraform workspace that it would act on without naming
// it. It returns nil for a cluster on this machine, where nothing is at stake.
func (j *judge) withTarget(command *shell.Command) *shell.Command {
	var target string
	switch {
	case command.Name == "kubectx" && len(command.Args) == 1:
		j.cluster = command.Args[0].Text
	case clusterClients.Has(command.Name) && command.Mentions("use-context"):
		j.cluster = command.Args[len(command.Args)-1].Text
	case clusterClients.Has(command.Name) && command.Mentions("delete del uninstall destroy drain scale replace --prune"):
		if target = j.clusterOf(command); localClusters.Matches(target) {
			return nil
		}
	case words.List("terraform tofu").Has(command.Name) && command.Mentions("workspace") && command.Mentions("select new"):
		j.stack = command.Args[len(command.Args)-1].Text
	case words.List("terraform tofu").Has(command.Name) && j.looks():
		dir := shell.Join(shell.Parse(command.Args, "-chdir").Values("-chdir"), "/").Text
		target = cmp.Or(j.stack, strings.TrimSpace(regularfile.Text(native(j.shell.Abs(dir))+"/.terraform/environment", maxDetail)))
	}
	if target == "" {
		return command
	}
	aimed := *command
	aimed.Context = append(shell.Values("context="+target), command.Context...)
	return &aimed
}

// clusterOf returns the name of the context that a command would use, or "".
func (j *judge) clusterOf(command *shell.Command) string {
	options := shell.Parse(command.Args, "--context --kube-context --kubeconfig")
	if named := cmp.Or(shell.Join(options.Values("--context --kube-context"), "").Text, j.cluster); named != "" || !j.looks() {
		return named
	}
	if options.Has("--server --cluster --kube-apiserver") {
		return ""
	}
	files := cmp.Or(shell.Join(options.Values("--kubeconfig"), "").Text, j.shell.Variable("KUBECONFIG"), j.getenv("KUBECONFIG"), "~/.kube/config")
	for _, file := range filepath.SplitList(files) {
		if settings, err := tree.YAML(regularfile.Text(native(j.shell.Abs(file)), maxKubeconfig)); err == nil && settings.Get("current-context").Text != "" {
			return settings.Get("current-context").Text
		}
	}
	return ""
}

// withEnvironment adds to the context of a framework's command the exported variables that choose its database.
func (j *judge) withEnvironment(command *shell.Command) *shell.Command {
	const frameworks words.List = "rails rake mix prisma drizzle-kit php artisan sequelize sequelize-cli knex typeorm alembic flask python dbmate sqlx diesel"
	if !frameworks.Has(command.Name) || words.List(":// --database --url --env").FoundIn(command.String()) {
		return command
	}
	aimed := *command
	for name := range words.List("RAILS_ENV RACK_ENV MIX_ENV APP_ENV DATABASE_URL").All() {
		if value := j.shell.Exported(name); value != "" {
			aimed.Context = append(shell.Values(name+"="+withoutLogin(value)), aimed.Context...)
		}
	}
	return &aimed
}
