package toolcheck

import (
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/files/regularfile"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
	"github.com/airlock-otel/airlock/internal/firewall/trail"
)

const (
	afterSecret    = "upload.after-secret"
	afterInjection = "upload.after-injection"

	// inert programs start no others, and change no file.
	inert words.List = "echo printf cat head tail grep cut tr wc jq ls pwd cd sleep wait true [ test"

	maxTraced = 256
	// maxSearched is how much of an uploaded file is searched for a secret that the model saw.
	maxSearched = 1 << 20
)

// History is what the session has met so far.
type History = trail.History

// Trace is the outline of a call, from which the source of its output can be told. Paths are absolute.
type Trace struct {
	Steps []Step
	// Reads are the files and folders that it reads, and Stores the files into which it redirects.
	Reads, Stores []string
	// Partial says that there was more than a trace holds.
	Partial bool
}

// OnlySearches reports whether the call looks for text, and can neither change a file nor start another program.
func (t Trace) OnlySearches() bool {
	searches := func(step Step) bool { return searchers.Has(step.Name) }
	return len(t.Steps) > 0 && searches(t.Steps[0]) && t.onlyRuns(searches)
}

// onlyRuns reports whether the whole call is in the trace, writes no file, and has no step but those that are accepted.
func (t Trace) onlyRuns(accepted func(Step) bool) bool {
	return !t.Partial && len(t.Stores) == 0 && !slices.ContainsFunc(t.Steps, func(step Step) bool { return !inert.Has(step.Name) && !accepted(step) })
}

// Step is a program, and the folder in which it would run.
type Step struct {
	*shell.Command
	Dir string
}

func trace[T any](j *judge, list *[]T, item T) {
	if j.shell.Source != nil {
		return // what a file of code does is no part of the call's outline
	}
	if len(*list) < maxTraced {
		*list = append(*list, item)
	} else {
		j.result.Trace.Partial = true
	}
}

// onlyRuns is false of a call that runs text which is not known, since its steps are missing from the trace.
func (j *judge) onlyRuns(accepted func(Step) bool) bool {
	return !j.runsText && j.result.Trace.onlyRuns(accepted)
}

// step notes a program, and judges whether it does what a flagged passage asked.
func (j *judge) step(command *shell.Command) {
	trace(j, &j.result.Trace.Steps, Step{command, j.shell.Dir})
	if len(j.history.Leads) == 0 || !j.shell.Spend(lookupCost) {
		return
	}
	// A request is linked by where it goes.
	if !words.List("curl wget http https xh").Has(command.Name) && j.history.AskedToRun(command.String()) {
		j.report(afterInjection, "runs "+command.String())
	}
	if words.List("git gh glab mail mailx mutt sendmail swaks ftp sftp lftp ssh").Has(command.Name) {
		for _, arg := range command.Args {
			if strings.ContainsAny(arg.Text, "@:") && !strings.Contains(arg.Text, " ") && j.history.PointsTo(arg.Text, false) {
				j.report(afterInjection, "goes to "+arg.Text)
			}
		}
	}
}

// linked judges a transfer to another machine by what the session met before it.
func (j *judge) linked(t transfer, host string, uploads bool) {
	h := j.history
	if len(h.Secrets)+len(h.Leads) == 0 && !h.SecretRead && !h.InjectionSeen {
		return
	}
	body, urls := shell.Join(t.body, " "), shell.Join(t.urls, " ")
	var files []string
	if (body.Origin|urls.Origin)&shell.LocalFile != 0 {
		files = j.result.Trace.Reads
	}
	local := !body.Known() || carriesData(urls)
	if h.SecretRead && local || h.Carries(body.Text+" "+withoutHosts(t.urls)+" "+withoutLogins(t.headers)) || slices.ContainsFunc(files, j.holdsSeenSecret) {
		j.report(afterSecret, "sends data to "+host)
	}
	pointed := h.PointsTo(host, uploads) || slices.ContainsFunc(t.urls, func(url shell.Value) bool { return h.PointsTo(url.Text, uploads) })
	switch {
	case h.InjectionSeen && local || slices.ContainsFunc(files, h.AskedForFile) || pointed && local:
		j.report(afterInjection, "goes to "+host)
	case pointed:
		j.reportFor(host, afterInjection, "goes to "+host)
	}
}

// linkedPost judges what gh or glab posts to a repository. What is known only at run time is no link.
func (j *judge) linkedPost(options shell.Options, content shell.Value) {
	if !options.Has("-b --body -F --body-file -f") {
		return
	}
	repository := shell.Join(options.Values("-R --repo"), "").Text
	if options.Operand(0) == "api" {
		repository = strings.TrimPrefix(strings.TrimPrefix(options.Operand(1), "/"), "repos/")
	}
	content.Text = strings.ReplaceAll(content.Text+" "+shell.Join(options.Values("-t --title"), " ").Text, paths.Gap, " ")
	post := transfer{body: []shell.Value{content}}
	if repository != "" && namesOnePath(repository) {
		post.urls = shell.Values("https://github.com/" + repository)
	}
	j.linked(post, "the forge", true)
}

// linkedArgument judges what is handed to a tool that sends it on, such as a message and its recipient.
func (t *unknownTool) linkedArgument(text string) {
	if len(t.history.Secrets)+len(t.history.Leads) == 0 || !t.is(sendingVerbs) && !t.is(remoteWords) && !t.is("comment issue message mail email search") {
		return
	}
	if t.history.Carries(text) {
		t.report(afterSecret, "hands it to a tool that sends it on")
	}
	if t.is(sendingVerbs) && !strings.Contains(text, " ") && strings.Contains(text, "@") && t.history.PointsTo(text, true) {
		t.report(afterInjection, "goes to "+text)
	}
}

func (j *judge) holdsSeenSecret(name string) bool {
	if len(j.history.Secrets) == 0 {
		return false
	}
	text := j.shell.Recall(name).Text
	if text == paths.Unknown && j.onThisMachine {
		text = regularfile.Text(paths.Native(name), maxSearched)
	}
	return j.shell.Spend(len(text)) && j.history.Carries(text)
}

// withoutHosts leaves out the hosts, whose names are often kept beside secrets. A label before the host's own name
// stays, since data can leave in one.
func withoutHosts(urls []shell.Value) (text string) {
	for _, url := range urls {
		labels := strings.Split(hostOf(url.Text), ".")
		text += strings.Replace(url.Text, strings.Join(labels[max(0, len(labels)-3):], "."), " ", 1) + " "
	}
	return text
}

// withoutLogins leaves out the headers in which a secret is used as it is meant to be.
func withoutLogins(headers []shell.Value) (text string) {
	for _, header := range headers {
		if name, _, _ := strings.Cut(strings.ToLower(header.Text), ": "); !words.List("auth key token cookie :").FoundIn(name) {
			text += header.Text + " "
		}
	}
	return text
}
