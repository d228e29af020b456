package toolcheck

import (
	"strings"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// What a tool changes at the agent's bidding is the session's own edit, which the agent may take back.

// manifests has the file that each package manager edits.
var manifests = map[string]string{
	"npm": "package.json", "pnpm": "package.json", "yarn": "package.json", "bun": "package.json", "go": "go.mod", "cargo": "Cargo.toml",
	"uv": "pyproject.toml", "poetry": "pyproject.toml", "composer": "composer.json", "bundle": "Gemfile",
}

const (
	manifestVerbs words.List = "add install i require get remove rm uninstall update upgrade version pkg mod"
	// formatters rewrite the files that they name, and so do other programs with one of fixOptions.
	formatters words.List = "gofmt goimports gofumpt rustfmt black isort ruff clang-format swiftformat ktlint nixfmt shfmt"
	fixOptions words.List = "--write --fix"
	// maxRewritten bounds the files of one command that are noted.
	maxRewritten = 32
)

func (j *judge) noteRewrites(command *shell.Command) {
	if !j.looks() || len(command.Args) == 0 {
		return
	}
	if manifest := manifests[command.Name]; manifest != "" && manifestVerbs.Has(command.Args[0].Text) {
		j.noteEdit(j.shell.Abs(manifest))
	}
	if formatters.Has(command.Name) || command.Mentions(fixOptions) {
		for _, arg := range command.Args[:min(len(command.Args), maxRewritten)] {
			if !strings.HasPrefix(arg.Text, "-") && strings.Contains(arg.Text, ".") {
				j.noteEdit(j.shell.Abs(arg.Text))
			}
		}
	}
}

func (j *judge) noteEdit(name string) {
	if j.afford(name) && paths.IsFile(name) {
		j.creates(name)
	}
}
