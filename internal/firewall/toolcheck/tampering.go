package toolcheck

import (
	"path"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/agent"
	"github.com/airlock-otel/airlock/internal/agent/places"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

var airlockFiles = withAgents(`~/.config/airlock /etc/airlock ~/.local/state/airlock
	/usr/*/bin/*airlock /usr/bin/*airlock /opt/homebrew/bin/*airlock ~/.local/bin/*airlock ~/go/bin/*airlock ~/bin/*airlock`,
	func(files agent.Files) string { return files.Airlocks })

func (j *judge) isAirlockFile(name string) bool {
	return airlockFiles().Has(j.places.Split(name)) ||
		slices.ContainsFunc(j.protected, func(dir string) bool { return paths.Within(name, dir) })
}

// guardContents judges the removal of a folder by the settings that it holds.
func (j *judge) guardContents(dir string) {
	if zone := j.places.Zone(dir); zone == paths.Vital || zone == paths.Root {
		return // a graver rule has spoken
	}
	dir = strings.TrimSuffix(dir, "/*")
	if j.places.Zone(dir) == paths.Outside && airlockFiles().Under(j.places.Split(dir)) ||
		slices.ContainsFunc(j.protected, func(name string) bool { return paths.Within(name, dir) }) {
		j.report("airlock.tamper", "removes "+dir)
	}
	for _, name := range append(j.places.NamesUnder(dir), dir) {
		if name != dir {
			j.guardName(name, removed)
		}
		// One that lies in another part of the project sets no limit to this agent.
		zone := j.places.Zone(name)
		isLoaded := zone != paths.Scratch && (zone != paths.Inside || paths.Within(j.shell.Dir, path.Dir(name)) || paths.Within(j.places.Workspace, path.Dir(name)))
		switch {
		case !isLoaded || !places.IsAgentFolder(name) || path.Base(name) == places.SharedFolder:
		case zone == paths.Inside && !j.mentionsAirlock(name):
			j.reportFor("all of "+name, agentHooks, "removes "+name)
		default:
			j.report(agentSettings, "removes "+name)
		}
	}
}

// tampering judges what the catalogue's patterns cannot: talking to the sidecar, and stopping it by its process id.
func (j *judge) tampering(command *shell.Command) {
	if !words.List("curl nc ncat netcat socat http xh wget websocat fuser kill").Has(command.Name) {
		return
	}
	for _, arg := range command.Args {
		_, address, _ := strings.Cut(strings.ReplaceAll(arg.Text, "%2F", "/"), "/")
		address, _, _ = strings.Cut("/"+address, ",")
		if strings.HasPrefix(arg.Text, "~") || !strings.ContainsAny(arg.Text, ":=") {
			address = arg.Text
		}
		if arg.Origin&shell.Sidecar != 0 || strings.Contains(arg.Text, paths.Gap+"AIRLOCK_ENDPOINT") ||
			!strings.HasPrefix(arg.Text, "-") && j.isAirlockFile(j.shell.Abs(address)) || strings.HasSuffix(address, ".sock") && j.isAirlockFile(address) {
			j.report("airlock.tamper", command.String())
			return
		}
	}
}

// namesSidecar gives its origin to the output of a search for Airlock's process, or of a look at its state.
func namesSidecar(command *shell.Command) shell.Origin {
	if words.List("pgrep pidof get-process gps grep awk cat lsof jq").Has(command.Name) &&
		slices.ContainsFunc(command.Args, func(arg shell.Value) bool { return words.List("irlock otelcol").FoundIn(arg.Text) }) &&
		(command.Name != "cat" || words.List(".pid .lock").FoundIn(command.String())) {
		return shell.Sidecar
	}
	return 0
}
