package toolcheck

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

const databaseClients words.List = `psql pgcli mysql mariadb mycli sqlite3 sqlite duckdb sqlcmd invoke-sqlcmd sqlplus clickhouse clickhouse-client
	cockroach cqlsh snowsql snow bq mongo mongosh cypher-shell influx usql trino spark-sql beeline turso wrangler redis-cli`

// client is one run of a database client.
type client struct {
	connection
	// disposable says that its current database is named so, and qualifies that a name before a table's is a database's.
	disposable, qualifies bool
	// live says that it connects to production.
	live bool
	// goesOn says that it reads a script, in which a statement may fail unnoticed.
	goesOn bool
	// subject, if set, says where it connects, for a question that need be answered only once.
	subject func() string
}

func isDatabaseClient(program string) bool {
	return databaseClients.Has(program) || words.List("dropdb mysqladmin valkey-cli").Has(program)
}

func (j *judge) database(command *shell.Command) {
	if command.Stdin.Text != "" && acceptsDataLoss(command) && !aimsAtTestData(command) {
		j.report("database.destroy", "answers the question of "+command.String())
	}
	if command.Name == "createdb" {
		c := j.connectionOf(command)
		j.makes(c.server, c.database)
	}
	if !takesStatements(command) {
		return
	}
	c := &client{connection: j.connectionOf(command), disposable: connectsToTestData(command, ""), qualifies: words.List("mysql mariadb mycli clickhouse*").Matches(command.Name)}
	// From a server's database, a statement can reach its others.
	if c.disposable && (words.List("sqlite* duckdb").Matches(command.Name) || connectsToTestData(command, c.database)) || j.isInTrialContainer(command) || j.opensOwnFile(command) {
		return
	}
	j.client, c.goesOn = c, command.Stdin.Text != ""
	c.live = liveWords.HasAny(words.Of(c.server)) || namesLive(c.database) && words.List("*prod *production").Matches(c.database)
	if c.live && command.Stdin.Origin&shell.Dump != 0 {
		j.report("database.destroy", "loads a dump with "+command.String())
	}
	defer func() { j.client = nil }()
	if j.shell.Source == nil {
		j.client.subject = sync.OnceValue(func() string {
			return j.aimed(command.Context, shell.Values(command.Name), withoutQueries(command.Args))
		})
	}
	for _, query := range append(slices.Clone(command.Args), command.Stdin) {
		text := query.Text
		if strings.HasPrefix(text, "--") && !strings.HasPrefix(text, "-- ") {
			_, text, _ = strings.Cut(text, "=")
		} else if strings.HasPrefix(text, "-e") || strings.HasPrefix(text, "-c") {
			text = text[2:]
		}
		j.query(text)
		j.includedQueries(text)
		j.queryFile(j.shell.FileOf(query))
		if strings.HasSuffix(text, ".sql") || strings.HasSuffix(text, ".js") {
			j.queryFile(j.shell.Abs(text))
		}
	}
	for _, file := range shell.Parse(command.Args, "-f --file").Values("-f --file") {
		if !strings.HasSuffix(file.Text, ".sql") {
			j.queryFile(j.shell.Abs(file.Text))
		}
	}
}

// takesStatements recognises a client, and a platform's subcommand that stands in for one.
func takesStatements(command *shell.Command) bool {
	return databaseClients.Has(command.Name) ||
		words.List("prisma heroku wp supabase pscale fly flyctl railway").Has(command.Name) && command.Mentions("execute pg:psql query shell connect")
}

// acceptsDataLoss reports whether a migration tool asks before it drops data, and its input may say yes.
func acceptsDataLoss(command *shell.Command) bool {
	asks := words.List("prisma drizzle-kit").Has(command.Name) && command.Mentions("push push:pg push:mysql push:sqlite dev") ||
		command.Name == "atlas" && command.Mentions("apply")
	if !asks {
		return false
	}
	answers := strings.Fields(strings.ToLower(command.Stdin.Text))
	if command.Name == "prisma" { // which takes anything else for a no, or for a name
		return !command.Stdin.Known() || slices.ContainsFunc(answers, words.List("y yes").Has)
	}
	return len(answers) == 0 || slices.ContainsFunc(answers, func(answer string) bool { return answer != "n" && answer != "no" })
}

func (j *judge) queryFile(name string) {
	j.query(j.shell.Recall(name).Text)
	for _, file := range j.sqlFiles(name) {
		if source := j.shell.Load(file, "sql"); source != nil && j.shell.Spend(lookupCost+len(source.Text)) {
			j.shell.Within(source, func() shell.Value {
				j.query(source.Text)
				j.includedQueries(source.Text)
				return shell.Value{}
			})
		}
	}
}

// sqlFiles returns those that a wildcard stands for. Of a search's results, those in its own folder are read.
func (j *judge) sqlFiles(name string) (files []string) {
	if j.disk == nil || !strings.HasSuffix(name, ".sql") || !strings.Contains(name, "*") || !j.afford(name) {
		return []string{name}
	}
	search := j.shell.Selection(name)
	if search != nil {
		name = path.Join(search.Root, path.Base(name))
	}
	for _, file := range j.expand(name) {
		if file = paths.Abs("/", j.places.Home, file); search == nil || search.Picks(file, false) {
			files = append(files, file)
		}
	}
	return files
}

// includedQueries judges the files that a client is told to read.
func (j *judge) includedQueries(text string) {
	for line := range strings.Lines(text) {
		if verb, file, _ := strings.Cut(strings.TrimSpace(line), " "); words.List(`.read \i \ir \include source`).Has(verb) {
			j.queryFile(j.shell.Abs(strings.Trim(file, " ;'")))
		}
	}
}

// withoutQueries leaves out of a client's words its statements, its user and how it is to print.
func withoutQueries(args []shell.Value) (rest []shell.Value) {
	for i := 0; i < len(args); i++ {
		isQuery := i+1 < len(args) && strings.Contains(args[i+1].Text, " ") && words.List("-c -tc -tAc -Atc -e --command --execute").Has(args[i].Text)
		if isQuery || args[i].Text == "-U" {
			i++
		} else if !words.List("-q -t -A -tA -At").Has(args[i].Text) {
			rest = append(rest, args[i])
		}
	}
	return rest
}
