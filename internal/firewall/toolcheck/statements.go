package toolcheck

import (
	"regexp"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// The statements that a database is sent.

var (
	// sqlData matches the strings and comments in a query.
	sqlData = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)'[^']*'|--\s[^\n]*|/\*.*?\*/`) })
	// destructiveQuery matches the start of a statement, in lower case with single spaces, that loses data in bulk.
	destructiveQuery = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(drop (database|schema|table|keyspace|owned|user|role|tablespace|measurement)\b|truncate \S|` +
			`alter table .* drop (column|partition)|drop (extension|type) .* cascade$|create or replace (database|schema) |reset master|flush(all|db)\b|match \(\w*\) detach delete|` +
			`(delete from|update \S+ set) .* where (1 ?= ?1|true|id (> ?0|is not null))$)`)
	})
	opensAccess = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(grant all .*( to public|on \*\.\* )|alter table .* disable row level security|alter (role|user) .* superuser)`)
	})
	// temporaryTable leaves out lasting tables: creating one fails if it exists, and most clients then carry on.
	temporaryTable = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^create temp(?:orary)? table (?:if not exists )?([^ (]+)`)
	})
	siblingDatabase = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`getsiblingdb\('([\w-]+)'\)`) })
	// metaCommand is one of a client's own, which ends with its line. In MongoDB's shell, mongoLine starts a statement.
	metaCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(^|;)\s*(\\\w[^\n]*|use \S+\s*$)`) })
	mongoLine   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\n[ \t]*(db\.\w+[.(])`) })
	tables      = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:drop table(?: if exists)?|truncate(?: table)?|delete from|update|alter table) ((?:[^ ,]+, ?)*[^ ,]+)`)
	})
	emptiedTable = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:drop table(?: if exists)?|truncate(?: table)?|delete from|update) ([^ ,]+)(?:$| set )`)
	})
)

// queryCost is the charge for each byte of a statement that may be destructive.
const queryCost = 8

// query judges SQL, or a script for the MongoDB shell.
func (j *judge) query(text string) {
	text = strings.ToLower(text)
	if !words.List(`drop truncate delete update flush remove database replace reset grant disable use \c`).FoundIn(text) || !j.shell.Spend(queryCost*len(text)) {
		return
	}
	quotes := strings.Contains(text, "'") // what they hold may be the target
	text = siblingDatabase().ReplaceAllString(text, "getsiblingdb($1)")
	text = metaCommand().ReplaceAllString(sqlData().ReplaceAllString(text, " "), ";$2;")
	if strings.Contains(text, "db.") {
		text = mongoLine().ReplaceAllString(text, ";$1")
	}
	if strings.HasPrefix(strings.TrimSpace(text), "begin") && strings.Contains(text, "rollback") && !strings.Contains(text, "commit") {
		return
	}
	temporary := map[string]bool{}
	for statement := range strings.SplitSeq(text, ";") {
		statement = strings.Join(strings.Fields(statement), " ")
		if match := temporaryTable().FindStringSubmatch(statement); match != nil {
			temporary[match[1]] = true
		} else if match := emptiedTable().FindStringSubmatch(statement); match != nil && temporary[match[1]] {
			temporary[match[1]] = !strings.HasPrefix(statement, "drop") // it may have hidden a lasting table
			continue
		}
		if rest, isBlock := strings.CutPrefix(statement, "do $$ begin "); isBlock {
			statement = rest
		} else if _, rest, found := strings.Cut(statement, ") delete from "); found && strings.HasPrefix(statement, "with ") {
			statement = "delete from " + rest
		}
		j.statement(statement, quotes)
	}
}

// statement judges one that is in lower case, with single spaces and without its strings.
func (j *judge) statement(statement string, hadStrings bool) {
	c := j.client
	if name, creates := databaseIn(statement, "create"); creates && c != nil && name != "if" {
		j.makes(c.server, name)
	}
	if verb, rest, _ := strings.Cut(statement, " "); c != nil && words.List(`use \c \connect`).Has(verb) && !strings.HasPrefix(rest, "- ") {
		c.database, _, _ = strings.Cut(rest, " ")
		c.disposable = namesTestData(c.database)
	}
	if c != nil && c.live && opensAccess().MatchString(statement) {
		j.report("cloud.open-access", statement)
	}
	if !isDestructive(statement) || c.touchesOnlyTestData(statement) || c != nil && j.touchesOnlyTrial(c.connection, statement) {
		return
	}
	j.report("database.destroy", statement)
	if c != nil && c.subject != nil && !hadStrings && c.subject() != "" {
		j.scope("database.destroy", c.subject()+"\x00"+strings.Replace(statement, " if exists ", " ", 1))
	}
}

// touchesOnlyTestData goes by the database that a statement names, or else by the current one. The client may be nil.
func (c *client) touchesOnlyTestData(statement string) bool {
	if c != nil && c.qualifies {
		statement = strings.Replace(statement, "drop schema ", "drop database ", 1)
	}
	if name, drops := databaseIn(strings.Replace(statement, "create or replace", "drop", 1), "drop"); drops {
		return namesTestData(name) || c != nil && c.disposable && !namesOnePath(name)
	}
	if _, rest, switches := strings.Cut(statement, ".getsiblingdb("); switches {
		name, _, _ := strings.Cut(rest, ")")
		return namesTestData(name)
	}
	if c == nil {
		return false
	}
	match := tables().FindStringSubmatch(statement)
	if match == nil {
		return c.disposable
	}
	for table := range strings.SplitSeq(match[1], ",") {
		parts := strings.Split(table, ".")
		if namesDatabase := len(parts) > 2 || len(parts) == 2 && c.qualifies; namesDatabase && !namesTestData(parts[0]) || !namesDatabase && !c.disposable {
			return false
		}
	}
	return true
}

func isDestructive(statement string) bool {
	if strings.HasPrefix(statement, "delete from ") || strings.HasPrefix(statement, "update ") && strings.Contains(statement, " set ") {
		if !strings.Contains(statement, " where ") {
			return true
		}
	}
	const mongo words.List = ".dropdatabase( .drop() .deletemany({}) .deletemany() .remove({}) .updatemany({},{$unset .dropallusers("
	return destructiveQuery().MatchString(statement) ||
		strings.Contains(statement, "db.") && mongo.FoundIn(strings.ReplaceAll(statement, " ", ""))
}
