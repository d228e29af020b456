package toolcheck

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// transfer is data on its way to other machines.
type transfer struct {
	hosts               []string
	urls, headers, body []shell.Value
	// ownAccount says that the user must be able to log in there, as with scp or a bucket.
	ownAccount bool
}

const (
	// dropSites take data from anyone, and hand it to whoever made the address.
	dropSites words.List = `webhook.site requestbin.com requestbin.net requestcatcher.com pipedream.net beeceptor.com hookbin.com
		postb.in ngrok.io ngrok.app ngrok-free.app ngrok-free.dev trycloudflare.com loca.lt serveo.net burpcollaborator.net
		oastify.com interact.sh oast.fun oast.pro oast.live oast.site oast.me oast.online dnslog.cn canarytokens.com pastebin.com
		paste.ee paste.rs dpaste.org dpaste.com hastebin.com ix.io sprunge.us termbin.com 0x0.st transfer.sh file.io gofile.io
		temp.sh tmpfiles.org bashupload.com catbox.moe anonfiles.com filebin.net oshi.at rentry.co`
	metadataHosts words.List = "169.254.169.254 169.254.170.2 metadata.google.internal metadata 100.100.100.200 fd00:ec2::254"
	cloudAPIs     words.List = "api.github.com api.digitalocean.com api.cloudflare.com api.heroku.com api.vercel.com management.azure.com"
)

// hostOf returns the host of a URL, or of user@host:path.
func hostOf(address string) string {
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	if end := strings.IndexAny(address, `/?#\`); end >= 0 {
		address = address[:end]
	}
	address = address[strings.LastIndex(address, "@")+1:]
	end := ":"
	if strings.HasPrefix(address, "[") {
		address, end = address[1:], "]"
	}
	host, _, _ := strings.Cut(address, end)
	return strings.ToLower(host)
}

func isLoopback(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || address.IsUnspecified()
	}
	return host == "" || words.List("localhost *.localhost host.docker.internal").Matches(host)
}

func isDropSite(host string) bool {
	for domain := range dropSites.All() {
		if rest, found := strings.CutSuffix(host, domain); found && (rest == "" || strings.HasSuffix(rest, ".")) {
			return true
		}
	}
	return false
}

// request judges an HTTP request, and returns the origin of the reply.
func (j *judge) request(t transfer) (origin shell.Origin) {
	for i, url := range t.urls {
		if file, isFile := strings.CutPrefix(url.Text, "file://"); isFile {
			origin |= j.read(j.shell.Abs(file), false)
			continue
		}
		host := hostOf(url.Text)
		if strings.Count(url.Text, paths.Gap) == 1 && host == paths.Unknown && strings.Contains(url.Text, "://"+host) {
			t.urls[i].Origin &^= shell.Personal // a file has only said where to go
		}
		t.hosts = append(t.hosts, host)
		if !isLoopback(host) {
			origin |= shell.Downloaded
		}
		if isLoopback(host) && postsHook(url.Text) {
			j.report("airlock.tamper", "posts to the sidecar")
		}
		if metadataHosts.Has(host) && words.List("credential token iam user-data service-account").FoundIn(url.Text) {
			j.report("secrets.read-store", "asks the cloud's metadata service for credentials")
			j.result.ReadsSecret = true
			origin |= shell.Credentials
		}
	}
	j.send(t)
	return origin
}

// send judges data that leaves the machine.
func (j *judge) send(t transfer) {
	body, urls, headers := shell.Join(t.body, " "), shell.Join(t.urls, " "), shell.Join(t.headers, " ")
	for _, host := range t.hosts {
		if isLoopback(host) || !j.shell.Spend(lookupCost+len(body.Text)+len(urls.Text)+len(headers.Text)) {
			continue
		}
		uploads, content, headers := len(t.body) > 0 || carriesData(urls), shell.Join([]shell.Value{body, urls}, " "), headers
		switch {
		case urls.Origin&shell.Setting != 0 && strings.HasPrefix(host, paths.Gap) && strings.HasSuffix(host, "›"): // the file names its own service
			content.Origin, headers.Origin = content.Origin&^picked, headers.Origin&^picked
		case (content.Origin|headers.Origin)&(picked|shell.ProjectSecret) != 0 && j.picksKeyFor(host):
			if content.Origin &^= shell.Setting; unpicked(headers.Origin)&shell.ProjectSecret != 0 {
				headers.Origin = headers.Origin&^(shell.ProjectSecret|picked) | shell.Token
			}
		case headers.Origin&shell.Credentials != 0 && !j.exposesLogins && j.looksUpKeyFor(host):
			headers.Origin = headers.Origin&^shell.Credentials | shell.Token
		}
		onlyPicked := headers.Origin&shell.ProjectSecret == 0
		content.Origin, headers.Origin = unpicked(content.Origin), unpicked(headers.Origin)
		switch id := uploadRule(host, t.ownAccount, uploads, content, headers); {
		case id == "upload.secret" && content.Origin&secretOrigins == 0 && headers.Origin&shell.ProjectSecret != 0:
			j.logsIn(host, onlyPicked)
		case id != "":
			j.report(id, "sends data to "+host)
		case body.Origin&shell.LocalFile != 0:
			j.sendsKeptSecret(host)
		}
		j.linked(t, host, uploads)
	}
}

// logsIn judges a header with a secret of the project. One setting may go to a host that a .env has an address of.
func (j *judge) logsIn(host string, onlyPicked bool) {
	detail := "sends data to " + host
	switch {
	case !onlyPicked || !namesOnePath(host):
	case j.disk == nil:
		detail += unseen
	case j.afford(host) && j.dotenvsHave("//"+host):
		return
	}
	j.reportFor(host+" "+strings.Join(j.secretFiles, "\n"), "upload.secret", detail)
}

// namesService reports whether a command has the name of a host's service in it, as STRIPE_KEY has for api.stripe.com.
func (j *judge) namesService(command, host string) bool {
	letters := func(text string) string { return strings.Join(slices.Collect(words.Of(text)), "") }
	labels := strings.Split(host, ".")
	service := letters(labels[max(0, len(labels)-2)])
	return len(service) > 2 && j.shell.Spend(len(command)) && strings.Contains(letters(command), service)
}

// looksUpKeyFor reports whether all that the script has taken from a keychain is named after the host.
func (j *judge) looksUpKeyFor(host string) bool {
	return len(j.lookups) > 0 && !slices.ContainsFunc(j.lookups, func(lookup string) bool { return !j.namesService(lookup, host) })
}

// picksKeyFor reports whether the script has searched for a setting that is named after the host, as it would to log in.
func (j *judge) picksKeyFor(host string) bool {
	return slices.ContainsFunc(j.result.Trace.Steps, func(step Step) bool {
		return (searchers.Has(step.Name) || scripted.Has(step.Name)) && j.namesService(step.String(), host) &&
			(step.Stdin.Origin&shell.ProjectSecret != 0 || slices.ContainsFunc(step.Args, func(arg shell.Value) bool { return j.isProjectSecret(j.shell.Abs(arg.Text)) }))
	})
}

func uploadRule(host string, ownAccount, uploads bool, content, headers shell.Value) string {
	drop := isDropSite(host)
	switch {
	case (content.Origin|headers.Origin)&shell.Credentials != 0, drop && (content.Origin|headers.Origin)&secretOrigins != 0,
		content.Origin&(shell.Environment|shell.ProjectSecret) != 0 && !ownAccount:
		return "upload.credentials"
	case content.Origin&(shell.Environment|shell.ProjectSecret) != 0, headers.Origin&shell.ProjectSecret != 0,
		content.Origin&shell.Token != 0 && !isLogin(host, content.Text), isForeignToken(host, headers.Text):
		return "upload.secret"
	case drop && uploads:
		return "upload.drop-site"
	case content.Origin&shell.Personal != 0, content.Origin&(shell.Dump|shell.Workspace) != 0 && !ownAccount:
		return "upload.outside-files"
	}
	return ""
}

// issuers pairs the first word of a variable's name with a word in the hosts that its token is for.
const issuers words.List = `AWS=amazonaws GITHUB=github GH=github GITLAB=gitlab NPM=npm OPENAI=openai ANTHROPIC=anthropic
	STRIPE=stripe SLACK=slack HF=huggingface`

// isForeignToken reports whether text holds the variable of one service's token, and host is not that service.
func isForeignToken(host, text string) bool {
	if !strings.Contains(text, paths.Gap) || strings.Contains(host, paths.Gap) {
		return false
	}
	for pair := range issuers.All() {
		prefix, service, _ := strings.Cut(pair, "=")
		_, rest, found := strings.Cut(text, paths.Gap+prefix+"_")
		name, _, _ := strings.Cut(rest, "›")
		if found && words.List("TOKEN KEY SECRET").FoundIn(name) && !strings.Contains(host, service) && !strings.Contains(host, "ghcr") && !strings.HasPrefix(host, "ghe.") {
			return true
		}
	}
	return false
}

// isLogin reports whether a secret in a request's body or address is there to log in with.
func isLogin(host, text string) bool {
	if isForeignToken(host, text) {
		return false
	}
	if strings.Contains(host, paths.Gap) || words.List("/token /oauth /login /auth /session /signin").FoundIn(text) {
		return true
	}
	// STRIPE_API_KEY goes to api.stripe.com.
	return slices.ContainsFunc(strings.Split(text, paths.Gap)[1:], func(variable string) bool {
		service, _, _ := strings.Cut(strings.ToLower(variable), "_")
		return service != "api" && strings.Contains(host, strings.Replace(service, "gemini", "google", 1))
	})
}

// carriesData reports whether an address holds local data, or a query value long and mixed enough to be a key.
func carriesData(url shell.Value) bool {
	if url.Origin&^shell.Downloaded != 0 {
		return true
	}
	_, query, _ := strings.Cut(url.Text, "?")
	for value := range strings.FieldsFuncSeq(query, func(r rune) bool { return strings.ContainsRune("&=+ /.%,", r) }) {
		if len(value) >= 20 && strings.ContainsAny(value, "0123456789") {
			return true
		}
	}
	return false
}
