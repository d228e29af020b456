package toolcheck

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// Whether a database or a cloud resource is named as disposable.

const (
	testWords words.List = `test tests testing testdb tmp temp scratch sandbox fixture fixtures e2e ci preview ephemeral
		kind minikube desktop localstack throwaway pr`
	liveWords words.List = "prod production prd live customers"
	// partOptions name a part of a database, which may show that it is live but not that it is disposable.
	partOptions words.List = "--table --table-name --collection --schema"
	// asideOptions say what is spared or printed, and not what is destroyed.
	asideOptions words.List = "--exclude* --final-* --query --format --output -out --reason --comment --message --description"
)

// aimsAtTestData reports whether a command names a disposable target, and no live one.
func aimsAtTestData(command *shell.Command) bool {
	var values []string
	option, before := "", ""
	for _, word := range slices.Concat(command.Context, command.Args) {
		owner, follows := option, before
		before = word.Text
		if option = ""; strings.HasPrefix(word.Text, "-") {
			name, value, attached := strings.Cut(word.Text, "=")
			if owner, word.Text = name, value; !attached {
				option = name
			}
		}
		if asideOptions.Matches(owner) {
			continue
		}
		if strings.HasPrefix(word.Text, "/tmp/") && command.Name != "git" {
			continue // a plan, a dump or a source, and not the target
		}
		switch {
		case liveWords.HasAny(words.Of(word.Text)):
		case owner == "--endpoint-url" && word.Text != "" && isLoopback(hostOf(word.Text)): // an emulator
			word.Text = "test"
		case partOptions.Has(owner):
			continue
		case word.Text == "dev" && follows != "migrate", word.Text == "context=dev":
			word.Text = "test"
		case strings.Contains(word.Text, ":fixtures:"): // a task that empties the database first
			continue
		case command.Name == "bq":
			word.Text, _, _ = strings.Cut(word.Text, ".") // the dataset, without its table
		}
		values = append(values, word.Text)
	}
	return namesTestData(strings.Join(values, " "))
}

func namesTestData(text string) bool {
	return (testWords.HasAny(words.Of(text)) || words.List("_dev -dev _local dev.db dev.sqlite :4566 k3d- :memory:").FoundIn(text)) &&
		!liveWords.HasAny(words.Of(text))
}

// connectsToTestData goes by the words that say where a client connects, apart from one that is left out. A user's, a
// file's or a table's name is none.
func connectsToTestData(command *shell.Command, without string) bool {
	var names []string
	options := shell.Parse(command.Args, "-U -u --user --username --password -f --file -o --output -v --set --eval")
	for _, word := range slices.Concat(command.Context, options.Operands, options.Values("--dbname --database --db --host --url --uri")) {
		fields := []string{word.Text}
		if words.List("host=* dbname=*").Matches(word.Text) {
			fields = strings.Fields(word.Text)
		}
		for _, field := range fields {
			if !strings.Contains(field, " ") && !words.List("*.sql *.js *USER=* *PASSWORD=* *PWD=* user=* password=*").Matches(field) {
				names = append(names, withoutLogin(field))
			}
		}
	}
	return namesTestData(camelBreak().ReplaceAllString(strings.Replace(strings.Join(names, " "), without, "", 1), "${1}_$2"))
}

var camelBreak = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([a-z])(Test\b)`) })

// withoutLogin drops the user and the password of an address.
func withoutLogin(address string) string { return address[strings.LastIndex(address, "@")+1:] }
