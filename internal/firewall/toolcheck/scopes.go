package toolcheck

import (
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// reportFor is report for a question that the user need answer only once for each subject.
func (j *judge) reportFor(subject, id, detail string) {
	j.report(id, detail)
	j.scope(id, subject)
}

// scope says what the latest match of a rule is about.
func (j *judge) scope(id, subject string) {
	if subject != "" && !strings.ContainsAny(j.shell.Machine()+subject, paths.Gap+"*?") {
		j.scopes[id][len(j.scopes[id])-1] = j.shell.Machine() + " " + subject
	}
}

// aimed returns the subject of a question about what a program does: these words of its own, and all in the script that
// may point it at another target. What is done with its output does not count.
func (j *judge) aimed(own ...[]shell.Value) string {
	if j.result.Trace.Partial || !j.shell.Spend(len(j.result.Trace.Steps)*lookupCost) {
		return ""
	}
	parts := []string{shell.Join(slices.Concat(own...), "\x00").Text}
	if j.shell.Host == shell.Local {
		parts = append(parts, j.shell.Dir)
	}
	for _, step := range j.result.Trace.Steps {
		if setsTarget(step.Command) || step.Name == "cd" && j.shell.Host != shell.Local {
			parts = append(parts, step.String())
		}
	}
	return strings.Join(parts, "\x00")
}

func setsTarget(command *shell.Command) bool {
	const targets words.List = "*URL=* *HOST=* *PORT=* *PROFILE=* *ENV=* *CONFIG=* *DATABASE=* *DB=* *PROJECT=* *REGION=* *WORKSPACE=*"
	return words.List("export unset source . eval set kubectx kubens").Has(command.Name) && !command.Mentions("-e -eu -euo") ||
		command.Mentions("set use use-context select switch login link checkout") ||
		command.Name == "declare" && slices.ContainsFunc(command.Args, func(arg shell.Value) bool { return targets.Matches(arg.Text) })
}
