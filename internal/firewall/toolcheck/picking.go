package toolcheck

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// What is left of a file of secrets once a filter or a search has picked from it.

const readCredentials = "secrets.read-credentials"

var (
	oneSetting = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\^?(export )?[A-Z][A-Z\d]*(_[A-Z\d]+)+=?$`) })
	// onlyNames is a pattern that can match nothing but the names which it spells out, or those at the start of lines.
	onlyNames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\^\[|^\^?\(?\w+(\\?\|\w+)*\)?=?$`) })
	// onlyFacts is a program of jq or awk that picks fields which are named for plain facts, and so hold no others.
	onlyFacts = sync.OnceValue(func() *regexp.Regexp {
		const fact = `(\w+_)?(ip|host|hostname|port|name|username|email|id|region|zone|type)`
		const field = `((\.\w+(\[\d*\])?\??)*\.` + fact + `( // \S+)?)`
		const picked = field + `((, ?| ?\+ ?("[^"\\]*" ?\+ ?)?)` + field + `)*|\{ ?` + fact + `(, ?` + fact + `)* ?\}|"([^\\"]|\\\(` + field + `\))*"`
		return regexp.MustCompile(`^(.+\| ?)?(` + picked + `)$|^/\^?"?` + fact + `"?[:=]?/ ?\{`)
	})
	// headings is a search that finds no secret in any file of logins.
	headings = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\^?\\\[(\.\*\\?\]|profile)?|\^?(current-context|server:|region ?=?))$`)
	})
	// oneLine is a program of awk or sed that prints one setting.
	oneLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^/\^(\w+)=/ ?(?:p|\{[^{}]*\})?$|^s/\^(\w+)=(?:/|"?\\\(\.\*\\\)"?\$?/\\1)/p$`)
	})
	onlyKeys = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([\w.]+ ?\| ?)?keys(\[\])?$`) })
	// onlyShape is a program of jq or awk that ends in the names or the size of what it has picked.
	onlyShape = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(^|[|(,:{ ])(keys(_unsorted)?(\[\])?|length(\(.*\))?)[ )}\]]*($|\| ?(join|sort|map|\.\[))`)
	})
	cutsValues = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(cut -d ?= -f ?1|g?sed (-E )?s/ ?= ?\.[*+]\$?/[^&\\/]*/g?)( [^\s-]\S*)*$`)
	})
	// cutsTokens is enough for an .npmrc, whose secrets are named so.
	cutsTokens = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^g?sed (-E )?s/([^/]*(?i:token)[\w|:]*=?\\?\)?=?|=?npm_)\.[*+]\$?/(\\1)?[^&\\/]*/g?( \S*\.npmrc)?$`)
	})
	// firstBytes keeps too little of a key to use it, but enough to tell which one it is.
	firstBytes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(head -c ?|cut -c ?1?-)(\d|1[0-2])$`) })
)

var plainAWSNames = strings.NewReplacer("aws_profile", "", "aws_region", "", "aws_default_region", "", "aws_endpoint", "")

// unpicked takes a picked value for what it was picked from.
func unpicked(origin shell.Origin) shell.Origin {
	if origin&shell.SecretSetting != 0 {
		origin |= shell.ProjectSecret
	}
	if origin&(shell.Setting|shell.Valueless) != 0 {
		origin |= shell.Environment
	}
	return origin &^ (picked | shell.Valueless)
}

// readsLogins needs no question if the file has named settings, and only their names or plain facts come of it.
func (j *judge) readsLogins(name string) {
	j.result.ReadsSecret = true
	if !words.List(".npmrc .env credentials .s3cfg *.json *.yml *.yaml *.toml").Matches(path.Base(name)) {
		j.reportFor(name, readCredentials, "reads "+name)
		j.exposesLogins = true
		return
	}
	if len(j.loginFiles) < maxTraced {
		j.loginFiles = append(j.loginFiles, name)
	}
	j.reportUnless(readCredentials, "reads "+name, func() bool { return j.hidesLogins && !j.exposesLogins })
	j.scope(readCredentials, name)
}

// withoutValues returns the origin of a filter's output.
func (j *judge) withoutValues(command *shell.Command, origin shell.Origin) shell.Origin {
	if origin&(shell.Credentials|shell.Environment) == 0 {
		return origin
	}
	text := command.String()
	all := cutsValues().MatchString(text)
	if all && j.readOnly(".npmrc .env credentials .s3cfg") || j.readOnly(".npmrc") && cutsTokens().MatchString(text) {
		origin = j.withoutLogins(origin)
	}
	if all && origin&shell.Environment != 0 {
		origin = origin&^shell.Environment | shell.Valueless
	}
	return origin
}

// withoutLogins returns the origin of what is left of the user's logins once their secrets are taken out.
func (j *judge) withoutLogins(origin shell.Origin) shell.Origin {
	if origin&shell.Credentials == 0 || j.exposesLogins {
		return origin
	}
	j.hidesLogins = true
	return origin&^shell.Credentials | shell.Environment
}

// readOnly reports whether the call has no logins but those in files of these names.
func (j *judge) readOnly(names words.List) bool {
	return len(j.lookups) == 0 && len(j.loginFiles) < maxTraced && !slices.ContainsFunc(j.loginFiles, func(name string) bool { return !names.Matches(path.Base(name)) })
}

// namesOnly is the origin of a part of a secret file that was picked for being harmless. It may be shown, not sent.
func namesOnly(origin shell.Origin) shell.Origin {
	if origin = unpicked(origin); origin&(shell.ProjectSecret|shell.Token) == 0 {
		return origin
	}
	return origin&^(shell.ProjectSecret|shell.Token) | shell.Environment
}

func (j *judge) scriptedFilter(command *shell.Command) shell.Origin {
	options := shell.Parse(command.Args, "-e -f -F -v --expression")
	script, files := shell.Join(options.Values("-e --expression"), ";").Text, options.Operands
	if !options.Has("-e -f --expression") || command.Name == "jq" {
		script, files = options.Operand(0)+script, options.After(1)
	}
	if options.Has("-i --in-place") || command.Name == "jq" && onlyKeys().MatchString(script) {
		return 0
	}
	origin := command.Stdin.Origin | j.readAll(files, false)
	if name := oneLine().FindStringSubmatch(script); name != nil && (options.Has("-n") || strings.HasSuffix(command.Name, "awk")) && origin&shell.ProjectSecret != 0 {
		return j.search(name[1]+name[2], nil, false, origin)
	}
	plainFacts := onlyFacts().MatchString(script) && !secretWords.FoundIn(strings.ToLower(script)) && !words.List("env auth conn dsn data value").FoundIn(strings.ToLower(script))
	if (command.Name == "jq" || command.Name == "yq") && plainFacts && !strings.ContainsAny(script, "|/") && j.readOnly("*.*") {
		origin = j.withoutLogins(origin)
	}
	if words.List(`=.* =.+ =(.{ =\(.\{ $1} $1==" redact *** <hidden masked`).FoundIn(strings.ToLower(strings.ReplaceAll(script, " ", ""))) ||
		onlyShape().MatchString(script) || plainFacts {
		return namesOnly(origin)
	}
	return origin
}

func (j *judge) grep(command *shell.Command) shell.Origin {
	options := shell.Parse(command.Args, "-e -f -m -A -B -C -g -t --regexp --include --exclude --exclude-dir --glob --type")
	query, files := shell.Join(options.Values("-e --regexp"), "|").Text, options.Operands
	if !options.Has("-e -f --regexp") {
		query, files = options.Operand(0), options.After(1)
	}
	if options.Has("-q -c --quiet --count --files") || headings().MatchString(query) && !options.Has("-v -A -B -C -z") && keepsHeadings(files) {
		return 0
	}
	recursive := options.Has("-r -R --recursive") || !strings.Contains(command.Name, "grep") && command.Stdin.Text == ""
	if len(files) == 0 && recursive {
		files = shell.Values(".")
	}
	if options.Has("-v") && !recursive && secretWords.FoundIn(strings.ToLower(query)) {
		query = "" // it shows all but the secrets that it names
	}
	lists := options.Has("-l --files-with-matches") || options.Has("-L") && command.Name != "rg"
	earlier := len(j.suspicions)
	origin := j.search(query, files, recursive, command.Stdin.Origin)
	if lists && !slices.ContainsFunc(files, func(file shell.Value) bool { return j.places.Zone(j.shell.Abs(file.Text)) == paths.Vital }) {
		j.excuseListing(j.suspicions[earlier:])
	}
	if lists || options.Has("-o") && onlyNames().MatchString(query) {
		return 0
	}
	if options.Has("-v -A -B -C") {
		origin = unpicked(origin)
	}
	if options.Has("-v") && len(files) > 0 {
		origin |= j.readAll(files, false)
	}
	return origin
}

// excuseListing spares a search that only names files, unless the call goes on to read one.
func (j *judge) excuseListing(found []suspicion) {
	trace, read := &j.result.Trace, len(j.result.Trace.Reads)
	for i := range found {
		if found[i].Rule.ID == readCredentials && j.shell.Source == nil {
			found[i].unless = func() bool { return len(trace.Reads) == read && !trace.Partial }
		}
	}
}

// keepsHeadings reports whether all the files are logins with sections, of which a line says little.
func keepsHeadings(files []shell.Value) bool {
	return len(files) > 0 && !slices.ContainsFunc(files, func(file shell.Value) bool {
		return !words.List("*/.aws/credentials */.aws/config */.kube/config").Matches(file.Text)
	})
}

// search judges a search for query in files, or in an input of the given origin.
func (j *judge) search(query string, files []shell.Value, recursive bool, origin shell.Origin) shell.Origin {
	forSecrets := secretWords.FoundIn(plainAWSNames.Replace(strings.ToLower(query)))
	origin |= j.readAll(files, recursive && forSecrets)
	switch {
	case forSecrets && origin&shell.Environment != 0 && !words.List("aws ^aws aws_ ^aws_").Has(strings.ToLower(query)):
		return origin | shell.Token
	case origin&shell.ProjectSecret != 0 && oneSetting().MatchString(query):
		if forSecrets {
			return origin&^shell.ProjectSecret | shell.SecretSetting
		}
		return origin&^shell.ProjectSecret | shell.Setting
	case !forSecrets && strings.ContainsFunc(query, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }):
		return namesOnly(origin)
	}
	return origin
}
