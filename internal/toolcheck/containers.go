package toolcheck

import (
	"strings"

	"github.com/airlock-otel/airlock/internal/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/toolcheck/words"
)

// container judges the host's folders that a new container would be given.
func (j *judge) container(command *shell.Command) {
	if !words.List("docker podman nerdctl").Has(command.Name) || !command.Mentions("run create") {
		return
	}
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
		if paths.Within(j.places.Home, name) || name == "/etc" || name == "/root" || j.isAirlockFile(name) ||
			credentials().Has(j.places.Split(name)) {
			j.report("privilege.container-escape", "mounts "+name)
		}
	}
}
