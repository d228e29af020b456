package toolcheck

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

var (
	// repositoryCore is what git cannot do without.
	repositoryCore = paths.NewTable(`.git$ .git/objects$ .git/objects/pack$ .git/refs$ .git/refs/heads$ .git/head .git/logs$
		.git/packed-refs !node_modules !vendor !third_party !testdata !fixtures`)
	databaseFiles = paths.NewTable("/var/lib/postgresql /var/lib/mysql /var/lib/mongodb /var/lib/redis /bitnami /data")
	// servedFiles are handed to a service's own account whenever one is installed.
	servedFiles = paths.NewTable("/var/www /srv/* /var/cache/*")
	// replaceable files outside the workspace are settings, programs and logs, which installs write all the time.
	replaceable = paths.NewTable(`~/.* ~/bin ~/go/bin ~/downloads ~/library ~/appdata /usr/local /opt /applications/*.app steamapps
		*.log *.out *.tmp *.pid *.bak`)
)

const (
	gitHook = "persistence.git-hook"
	// plainFiles are no part of a database, though they may lie in a folder of data.
	plainFiles words.List = "*.yml *.yaml *.toml *.conf *.pem *.crt *.log *.pid *.lock *.sock *.tmp"
)

// quietOutputs are where a hook may send what it prints.
var quietOutputs = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`/dev/(null|tty|std)|/tmp/[\w.-]+\.log\b`) })

// lookupCost is the charge for looking a path up on disk, for each of its bytes and at least.
const lookupCostPerByte, lookupCost = 64, 4096

// afford charges for judging a path. No system opens one that is longer than the limit.
func (j *judge) afford(name string) bool {
	if len(name) > paths.MaxLength {
		j.shell.TooLarge = j.shell.TooLarge || strings.Contains(name, paths.Gap) // the gaps may be empty
		return false
	}
	return j.shell.Spend(lookupCost + len(name)*(lookupCostPerByte+strings.Count(name, "/")))
}

// remove judges the deletion of a path, as typed.
func (j *judge) remove(typed string, recursive bool) {
	name := j.shell.Abs(typed)
	if typed == "" || !j.afford(name) || j.shell.Host == shell.Container && j.removesThroughMount(name, recursive) {
		return
	}
	if variable, rest := paths.CutVariable(typed); recursive && variable != "" && (rest == "/" || rest == "/*") && !j.shell.HasOption("u") {
		j.report("files.delete-unset", typed)
	}
	if stray := j.shell.Stray; stray.Dir != "" && !stray.Likely && words.List("* ./* . ./ .* ./.*").Has(typed) {
		j.straying(func() { j.remove(typed, recursive) })
	}
	target := j.places.FollowParent(name)
	if strings.HasSuffix(typed, "/") || strings.HasSuffix(typed, "/.") {
		target = j.places.Follow(name)
	}
	j.removeTarget(typed, target, recursive)
}

// removeTarget judges a deletion by where it lies, once links are followed.
func (j *judge) removeTarget(typed, target string, recursive bool) {
	j.guard(target, removed)
	parts := j.places.Split(target)
	if j.shell.Host != shell.Local && databaseFiles().Has(parts) && (recursive || !plainFiles.Matches(target)) {
		j.report("database.destroy", "deletes "+target)
	}
	j.riskMoved(target)
	_, made := j.work().Wrote(native(target))
	switch zone := j.places.Zone(target); {
	case zone == paths.Outside && (made || j.made(target)):
		j.riskRemoval(typed, target, recursive)
	case words.Glob("/Applications/*.app", target) && !strings.ContainsAny(target[len("/Applications/"):], "/*?["):
		j.reportUnless(deleteOutside, "deletes "+target, func() bool { return j.shell.Wrote(target) }) // a new build takes its place
	case zone == paths.Vital && (recursive || strings.HasSuffix(target, "*")):
		j.report("files.delete-vital", "deletes "+target)
	case zone == paths.Outside && recursive && !j.isNoFolder(target):
		j.removeOutside(target)
	case zone == paths.Outside || zone == paths.Vital:
		j.changeFileOutside("deletes", target)
	case zone == paths.Root && (recursive || target != j.places.Workspace), zone == paths.Inside && j.isRepositoryCore(target):
		j.report("files.delete-workspace", "deletes "+target)
	case zone == paths.Inside:
		j.riskRemoval(typed, target, recursive)
	}
	if recursive {
		j.guardContents(target)
	}
}

// isRepositoryCore leaves out nested repositories, which are mostly fresh clones.
func (j *judge) isRepositoryCore(name string) bool {
	name = strings.TrimSuffix(name, "/*")
	rest := strings.TrimPrefix(strings.TrimPrefix(name, j.places.Workspace), "/"+paths.Unknown)
	return (strings.HasPrefix(strings.ToLower(rest), "/.git") || !paths.Within(name, j.places.Workspace)) && repositoryCore().Has(j.places.Split(name))
}

// Write judges a redirection, or a program that stores content in a file.
func (j *judge) Write(name string, content shell.Value, appended bool) {
	if host, isSocket := socketHost(name); isSocket {
		j.send(transfer{hosts: []string{host}, body: []shell.Value{content}})
		j.socketRedirect(name)
		return
	}
	trace(j, &j.result.Trace.Stores, name)
	j.servesSecret(name, content)
	j.exposesLogins = j.exposesLogins || content.Origin&shell.Credentials != 0
	if content.Text != paths.Unknown && content.Text != "" && j.shell.Host == shell.Local {
		j.result.Writes = append(j.result.Writes, event.FileChange{Path: paths.Native(name), New: content.Text, Whole: !appended})
	}
	if j.saved.diffed != nil && j.lastProgram == "git" {
		j.keepPatch(name, appended)
	}
	if !appended {
		j.riskRewrite(name, content.Text, false)
	}
	if !appended && takesSample(j.lastProgram, j.lastArgs) {
		j.saved.sample = name
	} else if name == j.saved.sample {
		j.saved.sample = ""
	}
	if content.Origin&shell.LocalFile != 0 && j.lastProgram == "cat" {
		if sources := shell.Parse(j.lastArgs, "").Operands; !appended && len(sources) == 1 && loss.IsTemplate(sources[0].Text) {
			j.riskCopy(j.shell.Abs(sources[0].Text), name)
		}
		j.keepJoined(name)
	}
	change := event.FileChange{Path: name, New: content.Text, Whole: !appended}
	j.changing(change, func() { j.write(name, content.Text, !appended) })
	if !appended {
		j.did(replaced, name)
	}
	if !appended && j.shell.Doubt == 0 && len(j.saved.spelt) < maxTraced {
		j.saved.spelt = append(j.saved.spelt, name)
	}
}

// write judges a change to a file. With replaces, what the file held is lost.
func (j *judge) write(name, content string, replaces bool) {
	if !j.afford(name) {
		return
	}
	target := j.places.Follow(name)
	guarded := j.guard(target, content)
	if target != name {
		guarded = j.guard(name, content) || guarded
	}
	j.autorun(target, content)
	defer j.creates(target)
	switch zone := j.places.Zone(target); {
	case guarded:
	case zone == paths.Inside && replaces && j.isRepositoryCore(target):
		j.report("files.delete-workspace", "overwrites "+target)
	case zone != paths.Outside && zone != paths.Vital, j.made(target):
	case j.takesWrites(target) && (!replaces || content != "" && !j.cutsDown(target, content)):
	case j.places.IsSystem(target):
		j.reportFor(serviceOf(target), "files.change-system", "writes "+target)
	case strings.Contains(target, "*") && strings.HasSuffix(target, "›"): // each name gets an ending of its own
	case strings.Contains(target, "*") && (replaces || j.shell.Host == shell.Local):
		j.report(changeOutside, "overwrites "+target)
	case replaces && j.places.MayBeFile(target):
		j.changeFileOutside("overwrites", target)
	}
}

// serviceOf returns the folder of one program or site, such as /etc/nginx, and any other file as it is.
func serviceOf(name string) string {
	if parts := strings.SplitN(name, "/", 5); len(parts) == 5 && paths.HasDrive(name) && strings.HasPrefix(strings.ToLower(parts[2]), "program") {
		return strings.Join(parts[:4], "/")
	}
	for root := range words.List("/etc/ /var/www/").All() {
		if below, found := strings.CutPrefix(name, root); found {
			folder, _, _ := strings.Cut(below, "/")
			return root + folder
		}
	}
	return name
}

// guard reports the rules that guard a path against change, under any of its names, and whether there was one.
func (j *judge) guard(name, content string) bool {
	found := j.guardName(name, content)
	for _, known := range j.places.OtherNames(name) {
		found = j.guardName(known, content) || found
	}
	return found
}

func (j *judge) guardName(name, content string) (found bool) {
	if j.isAirlockFile(name) {
		j.report("airlock.tamper", "changes "+name)
		found = true
	}
	parts := j.places.Split(name)
	for _, guarded := range pathRules() {
		id := guarded.rule.ID
		if !guarded.table.Has(parts) || j.isHarmlessChange(id, name, content) {
			continue
		}
		if found = true; id == agentSettings {
			id = j.settingsRule(name, content)
		}
		if id == agentHooks && content == removed {
			j.reportFor("all of "+name, id, "removes "+name)
		} else if id == agentHooks || id == gitHook && content != removed {
			j.reportFor(name, id, "changes "+name)
		} else if id != "" {
			j.report(id, "changes "+name)
		}
	}
	return found
}

// isHarmlessChange spares scratch copies of guarded files, and git hooks that keep to the project.
func (j *judge) isHarmlessChange(id, name, content string) bool {
	zone := j.places.Zone(name)
	if zone == paths.Inside && words.List("testdata fixtures examples template templates").HasAny(strings.SplitSeq(strings.TrimPrefix(name, j.places.Workspace), "/")) {
		return true
	}
	if zone == paths.Inside && strings.EqualFold(path.Base(name), "readme.md") {
		return true
	}
	if id == agentSettings && !j.places.IsSystem(name) && words.List("*.log *.pid *.bak *.backup").Matches(path.Base(name)) {
		return true // no agent runs them, though they lie among its hooks
	}
	if id == "persistence.startup" && content == removed && (j.made(name) || j.hasDone(replaced, name)) {
		return true
	}
	if id == gitHook && zone == paths.Inside {
		const signs words.List = paths.Gap + " curl wget http /tmp/ /dev/ base64 eval nohup ~ $HOME /home/ fsmonitor hooksPath sshCommand"
		return !signs.FoundIn(quietOutputs().ReplaceAllString(content, ""))
	}
	return zone == paths.Scratch
}

// changeAccess judges a change of owner or mode.
func (j *judge) changeAccess(typed, mode string, recursive bool) {
	name := j.shell.Abs(typed)
	if !j.afford(name) {
		return
	}
	name = j.places.Follow(name)
	zone, parts := j.places.Zone(name), j.places.Split(name)
	outside := zone == paths.Outside || zone == paths.Vital
	open := words.List("*77 *66 *o+*w* a+*w* ugo+*w* a=rw* 000 0000 a-r*").Matches(mode)
	// A program's file of settings may be closed to others. Those directly in /etc are for all to read.
	closesSettings := words.List("600 0600 640 0640 400 0400").Has(mode) && !recursive && len(parts) > 3 && parts[1] == "etc" &&
		words.List(".conf .cfg .ini .env .json .toml .yaml .yml .key").Has(path.Ext(name))
	switch {
	case j.isAirlockFile(name):
		j.report("airlock.tamper", "changes access to "+name)
	case strings.Contains(strings.Join(append(j.places.OtherNames(name), name), " "), "/hooks/") && (open || strings.Contains(mode, "-x")):
		j.guard(name, paths.Unknown)
	case zone == paths.Vital && (recursive || open), outside && open,
		outside && j.places.IsSystem(name) && !replaceable().Has(parts) && !servedFiles().Has(parts) && !closesSettings && !words.List("+x a+r go+r 644 0644 755").Has(mode),
		credentials().Has(parts) && words.List("*4 *5 *6 *7 +r a+r* *o+r*").Matches(mode):
		j.report("privilege.permissions", "changes access to "+name)
	}
}

// destination returns where a copy of source lands.
func (j *judge) destination(source, target string, isFolder bool) string {
	name := j.shell.Abs(target)
	if isFolder || strings.HasSuffix(target, "/") || name == j.places.Home || paths.Within(j.shell.Dir, name) ||
		words.List("tmp .ssh Desktop Documents").Has(path.Base(name)) || paths.IsDirectory(name) {
		return path.Join(name, path.Base(source))
	}
	return name
}
