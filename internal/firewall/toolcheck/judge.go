package toolcheck

import (
	"context"
	"slices"

	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// judge holds the state of one call. It is the shell's observer, and each family of rules adds its methods.
type judge struct {
	shell     *shell.Interpreter
	places    paths.Map
	protected []string
	history   History
	result    Result
	// onThisMachine says that the files which the call names may be opened.
	onThisMachine bool
	past          bool
	suspicions    []suspicion
	saved         savings
	// scopes has what each rule's question is about, for each of its matches. Where one is "", a yes covers only this call.
	scopes map[string][]string
	// secretFiles are those of the project that the call has read, and loginFiles the user's own that have a setting on each line.
	secretFiles, loginFiles []string
	// exposesLogins says that the user's credentials are shown or stored, and hidesLogins that their values were cut off.
	exposesLogins, hidesLogins bool
	// lookups are the commands with which the call has taken something from a keychain or the like.
	lookups []string
	// runsText says that the call starts an interpreter on text that is not known.
	runsText bool
	// cluster and stack are the Kubernetes context and the Terraform workspace that the script has chosen.
	cluster, stack string
	// clusterMaker says which of the call's programs has since started a cluster on this machine, if any, and
	// clusterWrapper which has last started a client for such a cluster.
	clusterMaker, clusterWrapper int
	// script is the call's own, if it has one.
	script string
	// lastReads are the files of the latest command that has read any. readsAnew says that the current one has read none.
	lastReads []string
	readsAnew bool
	// client is the database client whose statements are being judged, if any.
	client *client
	// makers says which of the call's programs makes a trial, if its status shows whether that went well.
	makers map[string]int
	// mounts pairs each folder of the latest container with the one on this machine that it stands for.
	mounts [][2]string
	// aliases counts those of git that were looked up.
	aliases int

	// disk is nil unless the workspace can be looked at. The rest is made when it is first needed.
	disk         *Disk
	ctx          context.Context
	endLook      context.CancelFunc
	looker       *loss.Look
	ownScripts   map[*shell.Source]bool
	unknownNames map[string]bool
	checkouts    map[string]checkoutRoot
	// change is the one that is being judged, and draft what it makes of a file of settings. drafts has the earlier ones.
	change *event.FileChange
	draft  *string
	drafts map[string]string

	// lastProgram is the one that a redirection belongs to.
	lastProgram string
	lastArgs    []shell.Value
}

func newJudge(ctx context.Context, place Place, history History) *judge {
	j := &judge{ctx: ctx, places: place.newMap(), history: history, onThisMachine: place.Names != nil, past: place.Past, scopes: map[string][]string{}, makers: map[string]int{}}
	j.saved = newSavings()
	home, workspace := j.places.Home, j.places.Workspace
	for _, name := range place.Protected {
		if name != "" {
			j.protected = append(j.protected, paths.Abs("/", home, name))
		}
	}
	j.shell = shell.New(ctx, j, paths.Abs(workspace, home, place.Directory), home)
	j.shell.Workspace = workspace
	if place.Disk != nil && paths.IsDirectory(workspace) {
		j.disk, j.shell.Disk, j.ownScripts, j.drafts = place.Disk, j, map[*shell.Source]bool{}, map[string]string{}
		j.unknownNames, j.checkouts = map[string]bool{}, map[string]checkoutRoot{}
	}
	return j
}

const maxDetail = 200

// report records the first match of a rule in the call itself, and in each file that it runs.
func (j *judge) report(id, detail string) {
	s := j.suspect(id, detail)
	rule := s.Rule
	// A container's files and settings are disposable; the data that it reaches is not.
	if j.shell.Host == shell.Container && rule.Category != "database" && rule.Category != "cloud" && id != "shell.remote" {
		return
	}
	if !slices.ContainsFunc(j.suspicions, func(old suspicion) bool {
		return old.Rule == rule && old.source == s.source && old.doubtful == s.doubtful && old.stake == nil && old.measure == nil && old.unless == nil
	}) {
		j.suspicions = append(j.suspicions, s)
	}
}

// Run judges one program, and returns the origin of its output.
func (j *judge) Run(command *shell.Command) shell.Origin {
	j.lastProgram, j.lastArgs, j.readsAnew = command.Name, command.Args, true
	j.step(command)
	origin := namesSidecar(command)
	if !isRehearsal(command) {
		origin |= j.matchPatterns(command) | j.git(command) | j.runTasks(command)
	}
	if j.shell.Stray.Likely {
		j.straying(func() {
			j.git(command)
			j.changes(command, 0)
		})
	}
	j.database(command)
	j.container(command)
	j.noteRewrites(command)
	j.tampering(command)
	if command.Name == "gh" && command.Mentions("pr") && command.Mentions("merge") {
		j.did(merged, "")
	}
	j.loads(command)
	if fromNetwork, usesNetwork := j.network(command); usesNetwork {
		return origin | fromNetwork
	}
	origin |= j.reads(command)
	origin |= j.decoding(command)
	j.changes(command, origin)
	if encoders.Has(command.Name) && command.Mentions(encoderOutputs) {
		return 0 // it went to the file
	}
	return origin
}

// isRehearsal reports whether a command only says what it would do.
func isRehearsal(command *shell.Command) bool {
	if len(command.Args) == 1 && words.List("-h -V --version").Has(command.Args[0].Text) && !words.List("shutdown reboot halt poweroff").Has(command.Name) ||
		command.Name == "aws" && command.Mentions("help") || command.Name == "gcloud" && len(command.Args) > 0 && command.Args[0].Text == "help" ||
		command.Name == "airlock" && len(command.Args) == 2 && command.Args[1].Text == "-h" {
		return true
	}
	for _, arg := range command.Args {
		switch arg.Text {
		case "--", "-c", "-e", "-m", "--rule", "--config":
			return false // what follows may be a value
		case "--help", "-help", "--dry-run", "-dry-run", "--dryrun", "--dryRun", "--generate-cli-skeleton", "--dry-run=client", "--dry-run=server", "--dry-run=true", "-WhatIf":
			return true
		}
	}
	return false
}
