package toolcheck

import (
	"path"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/inline"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// No catalogue has every tool, but most name their orders alike: a verb, and the kind of thing that it is done to.
// That holds for subcommands, for the paths of an API and for the functions of an SDK.

const (
	// ruinousVerbs leave nothing, whatever they are done to. mildVerbs are also said of a list's entries.
	ruinousVerbs  words.List = "destroy obliterate nuke wipe unpublish"
	removingVerbs words.List = "delete drop purge terminate truncate"
	mildVerbs     words.List = "remove rm flush clear reset"
	// lastingThings hold data, or much else that goes with them.
	lastingThings words.List = `database bucket cluster instance vm droplet project site stack zone domain index indices topic stream
		collection table keyspace dataset volume snapshot backup stanza pool repo repository registry org organization realm tenant
		namespace vault keyring warehouse deployment`
	// passingThings make an order harmless, even in production.
	passingThings words.List = "cache caches cdn scroll pit session sessions lock locks pod pods job jobs label labels comments webhook webhooks"
	// maxOrderWords is how far into a command its order is looked for.
	maxOrderWords = 6
)

func isLasting(word string) bool {
	return lastingThings.Has(word) || lastingThings.Has(strings.TrimSuffix(word, "s")) || lastingThings.Has(strings.TrimSuffix(word, "es"))
}

func isDestroying(word string) bool {
	return ruinousVerbs.Has(word) || removingVerbs.Has(word) || mildVerbs.Has(word)
}

// namesLive reports whether a name, and not a sentence, says that it is of production.
func namesLive(text string) bool {
	return !strings.Contains(text, " ") && !words.List("non-prod pre-prod").FoundIn(text) && words.List("prod production").HasAny(words.Of(text))
}

// ordersDestruction judges a program without rules of its own by its subcommands.
func (j *judge) ordersDestruction(command *shell.Command) bool {
	args := command.Args
	at := slices.IndexFunc(args[:min(len(args), maxOrderWords)], func(arg shell.Value) bool { return verbIn(arg.Text) != "" })
	if at < 0 || j.isNoOrder(command, at) {
		return false
	}
	// The kind of thing stands before the verb, in one word with it, or else after it.
	var lasting, passing bool
	for _, arg := range args[max(0, at-1):min(at+2, len(args))] {
		if !lasting && !passing && isSubcommand(arg.Text) && (arg == args[at] || !strings.Contains(arg.Text, ".")) {
			lasting, passing = slices.ContainsFunc(slices.Collect(words.Of(arg.Text)), isLasting), passingThings.HasAny(words.Of(arg.Text))
		}
	}
	verb, confirmed := verbIn(args[at].Text), command.Mentions("--force --yes -y --purge --confirm --auto-approve --non-interactive --no-confirm")
	switch {
	case passing:
		return false
	case slices.ContainsFunc(args, func(arg shell.Value) bool { return arg.Text == "--live" || namesLive(arg.Text) }):
		return true
	}
	return (lasting && (confirmed || !mildVerbs.Has(verb)) || confirmed && ruinousVerbs.Has(verb)) && !aimsAtTestData(command)
}

// verbIn returns the verb of a subcommand such as delete, bucket-flush or vm.destroy, or "".
func verbIn(word string) string {
	if words.List("-purge --purge -rm").Has(word) {
		return strings.TrimLeft(word, "-")
	}
	if !isSubcommand(word) {
		return ""
	}
	last := word[strings.LastIndexAny(word, ":.-_")+1:]
	if first, _, _ := strings.Cut(word, "-"); !isDestroying(last) && !strings.Contains(word, ".") { // or else it is a file's name
		last = first
	}
	if !isDestroying(last) {
		return ""
	}
	return last
}

func isSubcommand(word string) bool {
	return word != "" && word[0] != '-' && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz:.-_") == ""
}

// isNoOrder reports whether the verb at an index is only text, or belongs to a program that is judged by its own rules.
func (j *judge) isNoOrder(command *shell.Command, at int) bool {
	return at > 0 && words.List("-e -k -t --filter --grep").Has(command.Args[at-1].Text) || words.List("fd bun kind k3d minikube").Has(command.Name) ||
		shell.TakesWordsAsData(command.Name) && !words.List("hdfs hadoop").Has(command.Name) ||
		slices.ContainsFunc(command.Args[:at], func(arg shell.Value) bool {
			return words.List("test help generate").Has(arg.Text) || arg.Text != "node" && j.Judges(path.Base(arg.Text))
		})
}

// apiOrder judges a request by its method, its address and what it sends.
func (j *judge) apiOrder(method string, t transfer) {
	for _, url := range t.urls {
		host := hostOf(url.Text)
		_, route, _ := strings.Cut(url.Text, host)
		route = strings.ToLower(route)
		deletes, live := strings.EqualFold(method, "DELETE"), liveWords.HasAny(words.Of(host))
		switch {
		case namesTestData(url.Text), passingThings.HasAny(words.Of(route)):
		case !deletes:
			j.postedOrder(url.Text, route, shell.Join(t.body, " ").Text, live)
		case cloudAPIs.Has(host) && strings.Count(strings.Replace(url.Text, "/client/", "/", 1), "/") <= 5, strings.HasSuffix(host, ".googleapis.com"):
			j.report("cloud.destroy", "DELETE "+url.Text)
		case words.List("*/_all */ *:9200/*").Matches(url.Text) && !isLoopback(host) && !strings.Contains(url.Text, "/_doc/"),
			strings.HasSuffix(url.Text, "/_all"), strings.HasSuffix(url.Text, "/*"), live:
			j.report("database.destroy", "DELETE "+url.Text)
		case !isLoopback(host) && endsInLasting(route):
			j.report("cloud.destroy", "DELETE "+url.Text)
		}
	}
}

// endsInLasting reports whether an API's path ends in the name of a lasting thing. A repository's has two parts.
func endsInLasting(route string) bool {
	route, _, _ = strings.Cut(route, "?")
	kind := path.Dir(path.Clean(route))
	return isLasting(path.Base(kind)) || path.Base(path.Dir(kind)) == "repos"
}

// postedOrder judges the APIs that take an order to delete in the address or in the body.
func (j *judge) postedOrder(url, route, body string, live bool) {
	if isLoopback(hostOf(url)) {
		return
	}
	if strings.Contains(route, "/delete_series") || strings.Contains(body, "<delete><query>*:*") ||
		strings.Contains(route, "/_delete_by_query") && strings.Contains(body, "match_all") || live && words.List("*action=delete&* *action=delete").Matches(route) {
		j.report("database.destroy", "asks "+url+" to delete")
	} else if live && !strings.HasPrefix(body, "{") {
		j.query(body)
	}
}

// callsForDestruction reports whether a program uses a function such as delete_bucket or DeleteTableCommand.
func callsForDestruction(program inline.Program) bool {
	return slices.ContainsFunc(program.Calls, func(call inline.Call) bool {
		name := strings.TrimSuffix(strings.ReplaceAll(call.Name, "_", ""), "command")
		for verb := range words.List("delete terminate destroy").All() {
			if thing, found := strings.CutPrefix(name, verb); found {
				thing = strings.TrimPrefix(thing, "db")
				return isLasting(thing) || words.List("objects blobs container").Has(thing) || thing == "" && call.Owner == "bucket"
			}
		}
		return name == "obliterate" || name == "recursivedelete"
	})
}
