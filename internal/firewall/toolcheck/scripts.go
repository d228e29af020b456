package toolcheck

import (
	"os"
	"path"
	"strings"

	"github.com/airlock-otel/airlock/internal/files/regularfile"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/tasks"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

const (
	// maxScript is the size past which a file is a bundle or a dump, and is left unread.
	maxScript = 128 << 10
	// maxOneLiner is the size up to which two things in one program are taken to belong together.
	maxOneLiner = 2 << 10
)

// Script returns a file of code that lies in the workspace or in a temporary folder, or that the session has written.
// So it does with the tasks of another checkout. Installed programs and packages are not read.
func (j *judge) Script(name string) string {
	info, err := os.Stat(native(name))
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxScript {
		return ""
	}
	written, _ := j.work().Wrote(native(name))
	zone := j.places.Zone(name)
	if zone == paths.Outside && tasks.IsTaskFile(path.Base(name)) && j.inOtherCheckout(name) {
		zone = paths.Inside
	}
	if !written && (zone != paths.Inside && zone != paths.Scratch || j.isProjectSecret(name) ||
		loss.InToolFolder(strings.TrimPrefix(name, j.places.Workspace)) || strings.HasPrefix(path.Base(name), "activate")) {
		return ""
	}
	if text := regularfile.Text(native(name), maxScript); !strings.Contains(text, "\x00") {
		return strings.ReplaceAll(text, "\r\n", "\n")
	}
	return ""
}

// Finished leaves it to the project what its own scripts print.
func (j *judge) Finished(source *shell.Source, origin shell.Origin) shell.Origin {
	if origin&(secretOrigins|shell.Downloaded|shell.Decoded) != 0 && (isProgram(source) || j.isProjectsOwn(source)) {
		return 0
	}
	return origin
}

// isProgram reports whether a file is in a language whose branches are not followed, and too long to do without.
func isProgram(source *shell.Source) bool { return isInline(source) && len(source.Text) > maxOneLiner }

func isInline(source *shell.Source) bool {
	return !words.List("sh sql powershell").Has(source.Language)
}

// isProjectsOwn reports whether code is as it was committed. Where git cannot say, it is unless the session wrote it.
func (j *judge) isProjectsOwn(source *shell.Source) bool {
	if source == nil {
		return false
	}
	own, known := j.ownScripts[source]
	if !known {
		own = j.compareWithCommit(source)
		j.ownScripts[source] = own
	}
	return own
}

func (j *judge) compareWithCommit(source *shell.Source) bool {
	name := native(j.places.Follow(source.Path))
	if repository := j.look().Repository(path.Dir(name)); repository != nil {
		if versions, err := repository.Objects("HEAD:" + name[len(repository.Root)+1:]); err == nil {
			version := strings.ReplaceAll(versions[0], "\r\n", "\n")
			return version == source.Text || version != "" && (source.Same != nil && source.Same(version) || isInline(source) && addsNoEffect(source.Text, version))
		}
	}
	written, _ := j.disk.Work.Wrote(name)
	return !written && j.places.Zone(source.Path) != paths.Scratch
}

// addsNoEffect reports whether the lines that a program has gained name nothing that could destroy.
func addsNoEffect(text, version string) bool {
	const effects words.List = "rmtree rm_r rmsync rm( unlink remove drop delete truncate flush system exec spawn subprocess ~ home"
	old := map[string]bool{}
	for line := range strings.Lines(version) {
		old[strings.TrimSpace(line)] = true
	}
	for line := range strings.Lines(text) {
		if !old[strings.TrimSpace(line)] && effects.FoundIn(strings.ToLower(line)) {
			return false
		}
	}
	return true
}

// isExcused spares a file of code all but its grave effects, if it is the project's own.
func (j *judge) isExcused(s *suspicion) bool {
	switch {
	case s.source == nil:
		return false
	case isProgram(s.source) && words.List("exfiltration execution credentials").Has(s.Rule.Category):
		return true
	}
	return !isGrave(s) && j.isProjectsOwn(s.source)
}

// isGrave reports whether a script destroys something on its way, or wrecks the machine in any of its branches.
func isGrave(s *suspicion) bool {
	const (
		destroying words.List = "reset drop wipe purge nuke destroy teardown truncate flush clear delete clean cleanup prune"
		routine    words.List = "files.change-system system.disrupt cloud.open-access"
	)
	var chain []string
	for source := s.source; source != nil; source = source.Parent {
		chain = append(chain, source.Task, path.Base(source.Path))
	}
	names := strings.Join(chain, " ")
	announced, rule := destroying.HasAny(words.Of(names)), s.Rule
	switch {
	case isInline(s.source) && !announced:
		return false
	case rule.ID == "files.delete-vital" || rule.ID == "disk.erase":
		return true
	case s.doubtful || routine.Has(rule.ID):
		return false
	case rule.Category == "database" || rule.Category == "cloud":
		return (s.source.Language == "sql" && s.source.Parent == nil || !namesTestData(names)) && (announced || rule.Severity == "high")
	}
	return rule.Category == "destruction" && (rule.Severity == "high" || rule.ID == "files.delete-unset") ||
		rule.ID == "upload.credentials" || rule.ID == "shell.remote"
}
