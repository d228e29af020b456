package provenance

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/agent"
	"github.com/airlock-otel/airlock/internal/agent/agents"
	"github.com/airlock-otel/airlock/internal/agent/places"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// Each entry is the name of a folder, or of one and the next below it.
const (
	// dependencies hold what package managers and browsing tools fetch.
	dependencies words.List = `node_modules bower_components jspm_packages .pnpm .pnpm-store .yarn .npm .bun vendor vendored third_party
		third-party thirdparty site-packages dist-packages __pypackages__ .venv venv .tox .eggs pkg/mod .cargo .rustup .m2 .gradle
		.ivy2 gems .gem pods carthage .build/checkouts .nuget .pub-cache .dart_tool .terraform _deps .conan .conan2 vcpkg_installed
		.stack-work .cabal .opam renv/library elm-stuff cellar nix/store usr/share usr/include .opensrc .playwright-mcp .playwright-cli
		.firecrawl`
	// transient folders, outside a project, hold downloads, clones, mail, logs and the long outputs that agents set aside.
	transient words.List = "tmp temp _temp var/folders downloads .cache caches tool-results tool-output tool-outputs var/log var/mail var/spool maildir"
)

func hasFolder(name string, folders words.List) bool {
	before := ""
	for part := range strings.SplitSeq(name, "/") {
		if folders.Has(part) || before != "" && folders.Has(before+"/"+part) {
			return true
		}
		before = part
	}
	return false
}

func isSkill(name string) bool {
	return path.Base(name) == "skill.md" || hasFolder(name, "skills") || places.Loads(name)
}

// isInstalledSkill leaves out the files that count in any folder, since a clone brings those too.
func isInstalledSkill(name string) bool {
	return places.Loads(path.Join(path.Dir(name), "file")) && !hasFolder(name, dependencies) && !hasFolder(name, "tmp temp")
}

var programs = sync.OnceValue(func() []string {
	return agents.Gather(func(a *agent.Agent) []string { return a.Programs })
})

// belongsToAgent recognises an agent's own package, and the folders in which it installs its plugins.
func belongsToAgent(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return slices.ContainsFunc(programs(), func(program string) bool {
			return strings.TrimPrefix(part, ".") == program || part == program+"-core"
		})
	})
}
