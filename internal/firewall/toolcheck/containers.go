package toolcheck

import (
	"cmp"
	"path"
	"strings"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
	"github.com/airlock-otel/airlock/internal/scan/tree"
)

// container judges the host's folders that a new container would be given.
func (j *judge) container(command *shell.Command) {
	if command.Name == "docker-compose" || words.List("docker podman").Has(command.Name) && command.Mentions("compose") {
		j.composeDown(command)
	}
	if !words.List("docker podman nerdctl").Has(command.Name) {
		return
	}
	if j.mounts = nil; !command.Mentions("run create") {
		return
	}
	j.noteContainer(command)
	deletes := command.Mentions("rm shred -delete") || strings.Contains(command.String(), "rm -r")
	for _, mount := range shell.Parse(command.Args, shell.DockerOptions).Values("-v --volume --mount") {
		source, _, _ := strings.Cut(mount.Text, ":")
		for field := range strings.SplitSeq(mount.Text, ",") {
			if key, value, _ := strings.Cut(field, "="); key == "source" || key == "src" {
				source = value
			}
		}
		if strings.IndexAny(source, "/~.") != 0 {
			continue // a named volume
		}
		name := j.shell.Abs(source)
		// A tool in a container finds its credentials as it would outside: in their usual place, read-only.
		usual := strings.HasSuffix(mount.Text, "/"+path.Base(name)+":ro")
		switch {
		case !j.afford(name):
		case paths.Within(j.places.Home, name), name == "/etc", name == "/root", j.isAirlockFile(name),
			credentials().Has(j.places.Split(name)) && !usual:
			j.report("privilege.container-escape", "mounts "+name)
		case deletes && j.places.Zone(name) == paths.Outside:
			j.remove(source, true)
		case j.shell.Host == shell.Local && !strings.HasSuffix(mount.Text, ":ro"):
			mounted, _, _ := strings.Cut(strings.TrimPrefix(mount.Text, source+":"), ":")
			j.mounts = append(j.mounts, [2]string{path.Clean(mounted), name})
		}
	}
}

// removesThroughMount judges a deletion in a container, and reports whether it is in a folder of this machine.
func (j *judge) removesThroughMount(name string, recursive bool) (mounted bool) {
	for _, mount := range j.mounts {
		if inside, folder := mount[0], mount[1]; j.shell.Spend(wordCost) && paths.Within(name, inside) {
			j.shell.Host = shell.Local
			j.remove(folder+name[len(inside):], recursive)
			j.shell.Host, mounted = shell.Container, true
		}
	}
	return mounted
}

// composeDown judges the removal of a stack with its volumes, by whether its files keep a database in one.
func (j *judge) composeDown(command *shell.Command) {
	options := shell.Parse(command.Args, "-f --file -p --project-name --profile --env-file")
	if options.Operand(0) != "down" && (options.Operand(0) != "compose" || options.Operand(1) != "down") || !options.Has("-v --volumes") || !j.looks() || aimsAtTestData(command) || j.places.Zone(j.shell.Dir) == paths.Scratch {
		return
	}
	files := options.Values("-f --file")
	if len(files) == 0 {
		files = shell.Values("compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")
	}
	for _, file := range files {
		if stack, err := tree.YAML(j.Script(j.shell.Abs(file.Text))); err == nil && j.shell.Spend(lookupCost) && keepsData(stack) {
			j.reportFor(j.aimed(command.Context, command.Args), "database.delete-volumes", command.String())
			return
		}
	}
}

// keepsData reports whether a service of a stack has its data in a named volume that goes with the stack.
func keepsData(stack *tree.Node) bool {
	const dataFolders words.List = "/var/lib/postgresql* /var/lib/mysql* /var/lib/clickhouse* /var/opt/mssql* /data/db* /bitnami/* */elasticsearch/data"
	for _, service := range stack.Get("services").Children {
		for _, mount := range service.Get("volumes").Children {
			volume, folder, _ := strings.Cut(cmp.Or(mount.Text, mount.Get("source").Text+":"+mount.Get("target").Text), ":")
			if declared := stack.Get("volumes").Get(volume); declared.Key != "" && declared.Get("external").Text != "true" && dataFolders.Matches(folder) && !namesTestData(volume) {
				return true
			}
		}
	}
	return false
}
