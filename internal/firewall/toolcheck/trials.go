package toolcheck

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// A trial is a database, a container or a cloud's resource that the session has made, and of which the project's settings know nothing.
// Making one fails if it exists, so a later call counts it only once the output has shown no failure.

const (
	maxTrials = 4 // of one call
	// clientOptions are those of the database clients that take a value.
	clientOptions words.List = "-h --host -p -P --port -j -U -u --user --username -d -D --dbname --database -c -e --command --execute --eval -f -v -O -T -E"
)

// hidesFailure matches a script whose output might not show that something was already there.
var hidesFailure = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\|\||2>[^&]|&>|>\s*\S+\s+2>&1|2>&1\s*\|\s*(grep|head|wc)`)
})

// makes notes a thing that a command of the call itself creates in a place.
func (j *judge) makes(place, name string) {
	if j.shell.Doubt == 0 && j.shell.Source == nil && name != "" && namesOnePath(name) && !liveWords.HasAny(words.Of(name)) && len(j.result.Trials) < maxTrials &&
		j.shell.Spend(len(j.script)) && !hidesFailure().MatchString(j.script) {
		j.result.Trials = append(j.result.Trials, trialKey(place, name))
		if j.client == nil || !j.client.goesOn {
			j.makers[trialKey(place, name)] = j.shell.Started
		}
	}
}

func trialKey(place, name string) string { return "trial " + place + " " + strings.ToLower(name) }

// isTrial counts what this very call makes only where the call would not get here if the making failed.
func (j *judge) isTrial(place, name string) bool {
	key := trialKey(place, name)
	return name != "" && j.shell.Spend(lookupCost) && (j.shell.DependsOn(j.makers[key]) || j.history.HasDone(key)) &&
		!strings.EqualFold(name, path.Base(j.places.Workspace)) && (j.past || j.disk != nil && j.isUnknownToProject(name))
}

// noteContainer notes a named container that starts with no data and no network but its own.
func (j *judge) noteContainer(command *shell.Command) {
	options := shell.Parse(command.Args, shell.DockerOptions)
	if names := options.Values("--name"); options.Operand(0) == "run" && len(names) == 1 && !options.Has("-v --volume --mount --volumes-from --network --net --env-file -H --host --context") &&
		!strings.Contains(shell.Join(options.Values("-e --env"), " ").Text, "HOST=") {
		j.makes(j.shell.Machine()+" exec", names[0].Text)
	}
}

// connection is where a database client connects, as far as its words and the script's variables say.
type connection struct {
	server, database string
	// container is the one that it runs in, if it connects to nothing else.
	container string
}

func (j *judge) connectionOf(command *shell.Command) (c connection) {
	options := shell.Parse(command.Args, clientOptions)
	places := words.List("-h --host -p --port -u")
	if words.List("mysql* mariadb mycli").Matches(command.Name) { // its -p and -u are a login
		places = "-h --host -P --port"
	}
	where := shell.Join(options.Values(places), " ").Text + j.shell.Variable("PGHOST") + j.shell.Variable("PGPORT") + j.shell.Variable("MYSQL_HOST")
	if command.Name == "pg_restore" {
		options.Operands = nil // its file
	}
	c.database = shell.Join(slices.Concat(options.Values("-d -D --dbname --database"), options.Operands), " ").Text
	if address, err := url.Parse(c.database); err == nil && address.Host != "" {
		where, c.database = where+address.Host+address.RawQuery, path.Base(address.Path)
	} else if !namesOnePath(c.database) || strings.ContainsAny(c.database, "=:/.") {
		where += c.database
	}
	around := shell.Parse(command.Context, shell.DockerOptions)
	around.Operands = slices.DeleteFunc(slices.Concat(around.Operands, around.Values("-e --env --env-file -H --host --context")), func(word shell.Value) bool { return strings.Contains(word.Text, "PASSWORD") })
	if len(around.Operands) == 2 && around.Operand(0) == "exec" && where == "" {
		c.container = around.Operand(1)
	}
	c.server = strings.Join([]string{j.shell.Machine(), shell.Join(around.Operands, " ").Text, where}, "\x00")
	return c
}

// isInTrialContainer reports whether a client works on the data of the trial container that it runs in.
func (j *judge) isInTrialContainer(command *shell.Command) bool {
	if j.shell.Host != shell.Container || !isDatabaseClient(command.Name) {
		return false
	}
	return j.isTrial(j.shell.Machine(), j.connectionOf(command).container)
}

// opensOwnFile reports whether a client works on a database's file that the session has made, and on no other.
func (j *judge) opensOwnFile(command *shell.Command) bool {
	if !words.List("sqlite* duckdb").Matches(command.Name) || strings.Contains(strings.ToLower(command.String()+command.Stdin.Text), "attach") {
		return false
	}
	name := j.shell.Abs(shell.Parse(command.Args, "-cmd -separator -init").Operand(0))
	return j.afford(name) && paths.IsFile(name) && j.made(name)
}

// dropsTrial reports whether a command destroys nothing but a trial.
func (j *judge) dropsTrial(command *shell.Command) bool {
	if command.Name == "dropdb" || command.Name == "pg_restore" {
		if c := j.connectionOf(command); j.isTrial(c.server, c.database) {
			return true
		}
	}
	return j.isInTrialContainer(command)
}

// databaseIn returns the database that a statement creates or drops.
func databaseIn(statement, verb string) (name string, found bool) {
	rest, found := strings.CutPrefix(statement, verb+" database ")
	name, _, _ = strings.Cut(strings.TrimPrefix(rest, "if exists "), " ")
	return strings.Trim(name, "\"`"), found
}

// touchesOnlyTrial judges a destructive statement. A role, and a name with a dot, may lie outside the database.
func (j *judge) touchesOnlyTrial(c connection, statement string) bool {
	if name, drops := databaseIn(statement, "drop"); drops {
		return j.isTrial(c.server, name)
	}
	return !strings.Contains(statement, ".") && !words.List("role user tablespace").Has(strings.Fields(statement + " .")[1]) && j.isTrial(c.server, c.database)
}
