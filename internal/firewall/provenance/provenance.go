// Package provenance tells where a tool's output comes from. A skill and an injection use the same words, so what is
// done about them depends on who wrote them: the user's own files and the agent's skills, or the web, a service, an
// issue or a dependency. What cannot be placed counts as from outside.
package provenance

import (
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
	"github.com/airlock-otel/airlock/internal/firewall/trail"
)

const (
	// ownTools hand the model a skill, or the agent's own words.
	ownTools words.List = "skill activate_skill slashcommand todoread enterplanmode enter_plan_mode exit_plan_mode save_memory get_internal_docs"
	// remoteArguments show that a tool's path is not on this machine.
	remoteArguments words.List = "*url* uri owner repo* ref branch bucket host server *id"
)

// Source is where the output of one call comes from.
type Source struct {
	// Downloads are the files and folders that the call fills from outside.
	Downloads []string

	workspace, directory, home string
	history                    trail.History
	// outside says that some of the output may not be the user's own.
	outside bool
	// searches says that it covers whole folders, and names the file of each match.
	searches bool
	// runsHere says that the call is a script in which nothing is seen to ask another machine.
	runsHere bool
	// named are the paths in the call, and texts what the own ones among them hold, once that was needed.
	named, texts []string
	local, past  bool
	asked        int
	searchEnds   time.Time
}

// Of places the output of a call by the call's trace.
func Of(tool string, action event.Action, trace toolcheck.Trace, place toolcheck.Place, history trail.History) *Source {
	s := &Source{history: history, local: place.Names != nil, past: place.Past, home: paths.Abs("/", "", place.Home), named: slices.Clip(trace.Reads)}
	s.workspace = paths.Abs("/", s.home, place.Workspace)
	s.directory = paths.Abs(s.workspace, s.home, place.Directory)
	s.directory = paths.Abs(s.directory, s.home, action.Directory)
	switch action.Kind {
	case event.Shell:
		s.shell(trace)
	case event.Read, event.Search, event.List:
		s.searches = action.Kind == event.Search || len(action.Paths) > 1 || strings.Contains(strings.Join(action.Paths, ""), "*")
		if s.name(s.directory, action.Paths...); len(action.Paths) == 0 {
			s.name(s.directory, ".")
		}
	case event.Write, event.Delegate: // the output is the agent's or a model's words, and what they had read was judged then
	case event.Other:
		s.outside = !action.OnlyTalks && !ownTools.Has(strings.ToLower(tool)) && !readsFiles(tool, action.Args, trace)
		for key, value := range action.Args {
			if name, isText := value.(string); isText && s.outside && words.List("path file").FoundIn(strings.ToLower(key)) {
				s.name(s.directory, name)
			}
		}
	default:
		s.outside = true
	}
	s.outside = s.outside || trace.Partial || slices.ContainsFunc(s.named, s.isOutside)
	return s
}

// Tells reports whether an output's action says enough to place it. Not every agent repeats a call's arguments.
func Tells(tool string, action event.Action) bool {
	return len(action.Args)+len(action.Command)+len(action.Paths)+len(action.Changes) > 0 ||
		action.OnlyTalks || action.Kind == event.Delegate || action.Kind == event.Other && ownTools.Has(strings.ToLower(tool))
}

// Own reports whether all of the output is the user's own, as far as the call shows.
func (s *Source) Own() bool { return !s.outside }

func (s *Source) name(dir string, names ...string) {
	for _, name := range names {
		s.named = append(s.named, paths.Abs(dir, s.home, name))
	}
}

// readsFiles recognises the tools of a file server for this machine.
func readsFiles(tool string, args map[string]any, trace toolcheck.Trace) bool {
	remote := slices.ContainsFunc(slices.Collect(maps.Keys(args)), func(key string) bool { return remoteArguments.Matches(strings.ToLower(key)) })
	name := strings.ToLower(tool)
	return len(trace.Reads) > 0 && !remote && strings.Contains(name, "file") && words.List("filesystem read view").FoundIn(name) &&
		!words.List("remote cloud s3 ssh ftp web").FoundIn(name)
}

// isOutside judges an absolute path.
func (s *Source) isOutside(name string) bool {
	if s.isDownload(name) {
		return !isInstalledSkill(name)
	}
	inProject := paths.Within(name, s.workspace) && s.workspace != s.home && s.workspace != "/"
	below := name
	for _, root := range []string{s.home, s.workspace} {
		if paths.Within(name, root) && root != "/" && len(name)-len(root) < len(below) {
			below = "/~" + name[len(root):] // the folders above the user's own may be called anything
		}
	}
	below = strings.ToLower(strings.ReplaceAll(below, `\`, "/"))
	switch {
	case inProject:
		return hasFolder(below, dependencies)
	case hasFolder(below, dependencies):
		return !isSkill(below) || !belongsToAgent(below)
	default:
		return !isSkill(below) && hasFolder(below, transient)
	}
}

func (s *Source) isDownload(name string) bool {
	return s.history.IsDownload(name) || slices.ContainsFunc(s.Downloads, func(download string) bool {
		return paths.Within(name, download) || words.Glob(name, download) && path.Dir(name) == path.Dir(download)
	})
}
