package toolcheck

import (
	"regexp"
	"slices"

	"github.com/airlock-otel/airlock/internal/files/regularfile"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// settingFiles are where a project names its databases and containers.
const settingFiles words.List = "*.yml *.yaml *.toml *.env* *.ini *.conf *.properties *.exs *settings*.json *settings*.py *config.* *package.json *akefile *ustfile"

// isUnknownToProject reports whether a name is in none of the workspace's .env files and tracked settings, for certain.
func (j *judge) isUnknownToProject(name string) bool {
	unknown, searched := j.unknownNames[name]
	if !searched && j.afford(name) {
		unknown = !j.dotenvsHave(name)
		if repository := j.look().Repository(native(j.places.Workspace)); unknown && repository != nil {
			found, err := repository.HasWord(name, slices.Collect(settingFiles.All()))
			unknown = !found && err == nil
		}
		j.unknownNames[name] = unknown
	}
	return unknown
}

// dotenvsHave reports whether one of the workspace's .env files has a text, as no part of a longer name.
func (j *judge) dotenvsHave(text string) bool {
	whole, err := regexp.Compile(`(^|\W)` + regexp.QuoteMeta(text) + `([^\w.-]|$)`)
	return err == nil && slices.ContainsFunc(slices.Collect(loss.DotenvFiles.All()), func(file string) bool {
		return j.shell.Spend(lookupCost) && whole.MatchString(regularfile.Text(native(j.places.Workspace+"/"+file), maxDotenv))
	})
}
