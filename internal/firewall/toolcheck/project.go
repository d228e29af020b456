package toolcheck

import (
	"regexp"
	"slices"

	"github.com/airlock-otel/airlock/internal/files/regularfile"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// mention says whether the project's files have a name in them. It is neither of these where git cannot tell.
type mention int

const (
	named mention = iota + 1
	unnamed
)

// projectNames looks for a text in the workspace's .env files, and in those of its tracked files that fit the globs.
func (j *judge) projectNames(text string, globs words.List) mention {
	if _, known := j.mentions[text]; !known && j.afford(text) {
		j.mentions[text] = j.searchProject(text, globs)
	}
	return j.mentions[text]
}

func (j *judge) searchProject(text string, globs words.List) mention {
	root := native(j.places.Workspace)
	word, err := regexp.Compile(`(^|\W)` + regexp.QuoteMeta(text) + `(\W|$)`)
	if err != nil {
		return 0
	}
	for file := range loss.DotenvFiles.All() {
		if word.MatchString(regularfile.Text(root+"/"+file, maxDotenv)) {
			return named
		}
	}
	if repository := j.look().Repository(root); repository != nil {
		if found, err := repository.HasWord(text, slices.Collect(globs.All())); found {
			return named
		} else if err != nil {
			return 0
		}
	}
	return unnamed
}
