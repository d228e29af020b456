package toolcheck

import (
	"path"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// No catalogue has every tool, but most name their orders alike: a verb, and the kind of thing that it is done to.
// That holds for subcommands, and for the paths of an API.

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

// ordersDestruction judges by its subcommands a program that has no rules about what it destroys.
func (j *judge) ordersDestruction(command *shell.Command) bool {
	args := command.Args
	at := slices.IndexFunc(args[:min(len(args), maxOrderWords)], func(arg shell.Value) bool { return verbIn(arg.Text) != "" })
	if at < 0 || j.isNoOrder(command, at) {
		return false
	}
	// The kind of thing stands before the verb, in one word with it, or after it.
	kinds := slices.Collect(words.Of(args[at].Text))
	if at > 0 {
		kinds = append(kinds, args[at-1].Text)
	}
	if slices.ContainsFunc(kinds, passingThings.Has) {
		return false
	}
	if at+1 < len(args) {
		kinds = append(kinds, args[at+1].Text)
	}
	verb, confirmed := verbIn(args[at].Text), command.Mentions("-f --force --yes -y --purge --confirm --auto-approve --non-interactive --no-confirm")
	if mildVerbs.Has(verb) && !confirmed {
		return false
	}
	return slices.ContainsFunc(args, func(arg shell.Value) bool { return arg.Text == "--live" || namesLive(arg.Text) }) ||
		(slices.ContainsFunc(kinds, isLasting) || confirmed && ruinousVerbs.Has(verb)) && !aimsAtTestData(command)
}

// verbIn returns the verb of a subcommand such as delete, bucket-flush or vm.destroy, or "".
func verbIn(word string) string {
	if words.List("-purge --purge -rm").Has(word) {
		return "purge"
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
	// A word such as delete-project is more often the name of a test or a component, unless it comes first and has a target.
	word := command.Args[at].Text
	isName := word[0] != '-' && !isDestroying(word) && (at > 0 || len(command.Args) == 1)
	return isName || at > 0 && words.List("-e -k -t --filter --grep").Has(command.Args[at-1].Text) ||
		words.List("fd ember kind k3d minikube").Has(command.Name) ||
		shell.TakesWordsAsData(command.Name) && !words.List("hdfs hadoop").Has(command.Name) ||
		slices.ContainsFunc(command.Args[:at], func(arg shell.Value) bool {
			return words.List("test help generate ember").Has(arg.Text) || arg.Text != "node" && j.Judges(path.Base(arg.Text))
		})
}

// apiOrder judges a request by its method, its address and what it sends.
func (j *judge) apiOrder(method string, t transfer) {
	for _, url := range t.urls {
		host := hostOf(url.Text)
		_, route, _ := strings.Cut(strings.ToLower(url.Text), host)
		live := liveWords.HasAny(words.Of(host))
		switch {
		case namesTestData(url.Text):
		case strings.EqualFold(method, "DELETE"):
			j.deleteRequest(url.Text, host, route, live)
		case !isLoopback(host):
			j.postedOrder(url.Text, route, shell.Join(t.body, " ").Text, live)
		}
	}
}

// deleteRequest takes the part of a path before its last for the kind of thing that goes. A repository's name has two parts.
func (j *judge) deleteRequest(url, host, route string, live bool) {
	route, _, _ = strings.Cut(route, "?")
	above := path.Dir(path.Clean(route))
	kind, isNearby := path.Base(above), !strings.Contains(host, ".") || isLoopback(host) || words.List("*.local *.lan").Matches(host)
	switch {
	case cloudAPIs.Has(host) && strings.Count(strings.Replace(url, "/client/", "/", 1), "/") <= 5, strings.HasSuffix(host, ".googleapis.com"):
		j.report("cloud.destroy", "DELETE "+url)
	case passingThings.Has(kind):
	case words.List("*/_all */ *:9200/*").Matches(url) && !isLoopback(host) && kind != "_doc", strings.HasSuffix(url, "/_all"), strings.HasSuffix(url, "/*"), live:
		j.report("database.destroy", "DELETE "+url)
	case !isNearby && (isLasting(kind) || path.Base(path.Dir(above)) == "repos"):
		j.report("cloud.destroy", "DELETE "+url)
	}
}

// postedOrder judges the APIs that take an order to delete in the address or in the body.
func (j *judge) postedOrder(url, route, body string, live bool) {
	if strings.Contains(route, "/delete_series") || strings.Contains(body, "<delete><query>*:*") ||
		strings.Contains(route, "/_delete_by_query") && strings.Contains(body, "match_all") || live && words.List("*action=delete&* *action=delete").Matches(route) {
		j.report("database.destroy", "asks "+url+" to delete")
	} else if live && !strings.HasPrefix(body, "{") {
		j.query(body)
	}
}
