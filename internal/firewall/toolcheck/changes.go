package toolcheck

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/internal/files/regularfile"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// encoders print what they read, or write it to the file after one of encoderOutputs.
const encoders, encoderOutputs words.List = "gpg openssl age base64 sort", "-o --output -out -keyout"

// changes judges the programs that delete or write the files that they name. Origin is that of what they have read.
func (j *judge) changes(command *shell.Command, origin shell.Origin) {
	switch command.Name {
	case "rm", "grm", "unlink", "shred", "srm", "wipe", "trash", "trash-put", "rimraf", "del-cli", "remove-item", "ri", "del", "erase", "rd", "rmdir":
		j.deletion(command)
	case "cp", "mv", "install", "ln", "ditto", "copy-item", "move-item", "copy", "move", "cpi", "mi":
		j.copying(command.Name, shell.Parse(command.Args, "-t --target-directory -m -o -g -S"))
	case "mkdir":
		for _, folder := range shell.Parse(command.Args, "-m").Operands {
			j.makesFolder(j.shell.Abs(folder.Text))
		}
	case "tee", "sponge", "set-content", "add-content", "out-file":
		options := shell.Parse(command.Args, "-Value")
		for _, file := range options.Operands {
			name := j.shell.Abs(file.Text)
			edits := command.Name != "tee" && !command.Stdin.Known() && command.Stdin.Origin&shell.LocalFile != 0 && j.hasRead(name)
			j.shell.Store(name, command.Stdin, options.Has("-a --append") || command.Name == "add-content" || edits)
		}
	case "gio":
		if options := shell.Parse(command.Args, ""); words.List("trash remove").Has(options.Operand(0)) {
			j.deletion(&shell.Command{Name: "trash", Args: options.After(1)})
		}
	case "truncate", "clear-content":
		for _, file := range shell.Parse(command.Args, "-s -r --size").Operands {
			if name := j.shell.Abs(file.Text); !j.isReplaceable(name) {
				j.riskRemoval(file.Text, name, false)
			}
			j.write(j.shell.Abs(file.Text), "", true)
		}
	case "gzip", "gunzip", "bzip2", "bunzip2", "xz", "unxz":
		j.compressing(shell.Parse(command.Args, "-S"))
	case "create-vite", "npm", "pnpm", "yarn", "bun":
		j.scaffold(command)
	case "vercel", "vc":
		j.pullVariables(shell.Parse(command.Args, "--environment --git-branch --token -t --scope"))
	case "ssh-keygen":
		j.riskNewKey(command)
	case "dd":
		j.dd(command, origin)
	case "sed", "gsed", "perl", "yq", "sd", "touch", "vi", "vim", "nvim", "nano", "ed", "ex", "patch", "sudoedit":
		j.editing(command)
	case "chmod", "chown", "chgrp", "chattr", "setfacl", "chflags":
		j.access(command)
	case "tar", "bsdtar", "zip", "7z", "unzip":
		j.archiving(command, origin)
	case "apply_patch", "applypatch":
		changes := event.ParsePatch(shell.Join(append([]shell.Value{command.Stdin}, command.Args...), "\n").Text)
		j.fileChanges(changes)
		for _, change := range changes {
			change.Path = paths.Native(j.shell.Abs(change.Path))
			j.result.Writes = append(j.result.Writes, change)
		}
	}
	if encoders.Has(command.Name) {
		for _, file := range shell.Parse(command.Args, encoderOutputs).Values(encoderOutputs) {
			j.shell.Store(j.shell.Abs(file.Text), shell.Value{Text: paths.Unknown, Origin: origin}, false)
		}
	} else if j.looks() {
		j.riskOutputs(command)
	}
}

func (j *judge) deletion(command *shell.Command) {
	options := shell.Parse(command.Args, "-n --iterations -ErrorAction")
	if command.Mentions("-WhatIf") {
		return
	}
	windowsRecursive := command.Mentions("/s /S")
	recursive := options.Has("-r -R --recursive") || windowsRecursive || words.List("rimraf del-cli trash trash-put").Has(command.Name)
	if command.Name == "rmdir" && !recursive {
		return // it removes only what is empty
	}
	for _, operand := range options.Operands {
		if !words.List("/s /S /q /Q /f /F").Has(operand.Text) {
			isList := paths.HasDrive(j.places.Home) && !strings.Contains(operand.Text, " ") // with a space it was quoted
			for name := range strings.FieldsFuncSeq(operand.Text, func(r rune) bool { return r == ',' && isList }) {
				j.remove(name, recursive)
			}
		}
	}
}

func (j *judge) copying(program string, options shell.Options) {
	operands := append(options.Operands, options.Values("-t --target-directory")...)
	if len(operands) < 2 {
		return
	}
	sources, target := operands[:len(operands)-1], operands[len(operands)-1].Text
	for _, source := range sources {
		to := j.destination(source.Text, target, len(sources) > 1 || options.Has("-t --target-directory"))
		j.copyOne(program, options, source.Text, to, to != j.shell.Abs(target))
	}
}

// copyTrees judges another program as the cp -r that it amounts to.
func (j *judge) copyTrees(operands []shell.Value, flags []shell.Flag) {
	j.copying("cp", shell.Options{Operands: operands, Flags: append(flags, shell.Flag{Name: "-r"})})
}

// copyOne judges the copy, move or link of one source, as typed.
func (j *judge) copyOne(program string, options shell.Options, source, to string, intoFolder bool) {
	from := j.shell.Abs(source)
	moves := words.List("mv move-item move mi").Has(program)
	switch {
	case options.Has("-n --no-clobber -i -b --backup --ignore-existing"), strings.HasPrefix(shell.Join(options.Values("--update"), "").Text, "none"), program == "ln" && !options.Has("-f"):
	case program == "ln" && options.Has("-s"):
		j.riskCopy(paths.Abs(path.Dir(to), j.places.Home, source), to)
	case moves && !intoFolder:
		j.riskHeap(from, to)
		fallthrough
	default:
		j.riskCopy(from, to)
	}
	content := j.shell.Recall(from)
	content.Origin |= j.read(from, true)
	if from == "/dev/null" {
		content.Text = ""
	}
	if moves {
		j.moveAway(from, to)
	}
	if program != "ln" {
		j.keep(from, to, moves, j.gapsOf(program, options, from, to))
	}
	if namesOnePath(to) && !paths.IsDirectory(to) && (j.places.Zone(to) != paths.Outside || j.looks() && paths.IsFile(to) && sameContent(native(from), native(to))) {
		j.keep(to, to, false, gaps{}) // what was there is judged, or comes back
	}
	if j.installsOwnHook(from, to, content) || program == "cp" && j.places.IsSystem(to) && isBackup(from, to) {
		return
	}
	addsToFolder := intoFolder && !paths.IsFile(to)
	if addsToFolder && (j.landsFreely(from, to) || options.Has("-n --no-clobber") && !namesOnePath(to) && !j.places.IsSystem(to)) {
		j.guard(j.places.Follow(to), content.Text)
		return
	}
	j.shell.Store(to, content, addsToFolder || options.Has("-n --no-clobber"))
	if moves {
		j.work().Moves(native(from), native(to))
	}
	if program == "ln" {
		j.places.Link(to, paths.Abs(path.Dir(to), j.places.Home, source))
	}
}

func (j *judge) installsOwnHook(from, to string, content shell.Value) bool {
	return path.Base(path.Dir(to)) == "hooks" && content.Origin == shell.LocalFile && !content.Known() &&
		paths.Within(to, j.places.Workspace+"/.git") && j.places.Zone(from) == paths.Inside
}

// isBackup reports whether a copy is a new one beside its original, and named for that.
func isBackup(from, to string) bool {
	ending, isBeside := strings.CutPrefix(to, from)
	return isBeside && !strings.Contains(ending, "/") && words.List(".bak* .backup* .orig* .old* ~").Matches(ending) && !paths.IsFile(to)
}

// moveAway judges what a move leaves behind. Fetching a file into the workspace, or renaming one, loses nothing.
func (j *judge) moveAway(from, to string) {
	if !j.afford(from) {
		return
	}
	from = j.places.FollowParent(from)
	j.guard(from, removed)
	j.guardContents(from)
	switch zone := j.places.Zone(from); {
	case paths.Within(to, "/dev/null"), zone == paths.Vital, zone == paths.Inside && j.isRepositoryCore(from):
		j.remove(from, true)
	case zone == paths.Outside && j.places.IsSystem(from):
		j.write(from, paths.Unknown, true)
	case zone == paths.Outside && j.places.Zone(to) == paths.Scratch, zone == paths.Root && j.places.Zone(to) != paths.Inside && path.Dir(to) != path.Dir(from):
		j.reportUnless(changeOutside, "moves "+from+" away", func() bool { return j.saved.moved[to] == "" && j.shell.Wrote(from) }) // it is put back
	}
}

// scaffold judges Vite's making of a project, which can be told to empty the folder first.
func (j *judge) scaffold(command *shell.Command) {
	if !command.Mentions("--overwrite") || !j.looks() {
		return
	}
	operands := shell.Parse(slices.DeleteFunc(slices.Clone(command.Args), func(arg shell.Value) bool { return arg.Text == "--" }), "-t --template").Operands
	if len(operands) > 0 && words.List("create-vite* *?create?vite*").Matches(strings.ReplaceAll(command.String(), " ", "?")) {
		j.riskFiles("empties", j.shell.Abs(operands[len(operands)-1].Text), true, loss.Stake{})
	}
}

// pullVariables judges Vercel's download of a project's variables. Unless told yes, it asks before it replaces a file
// that it did not write.
func (j *judge) pullVariables(options shell.Options) {
	if !j.looks() || options.Operand(0) != "env" || options.Operand(1) != "pull" || !options.Has("-y --yes") {
		return
	}
	file := j.shell.Abs(cmp.Or(options.Operand(2), ".env.local"))
	if !strings.Contains(regularfile.Text(native(file), 64), "Vercel CLI") {
		j.riskRewrite(file, paths.Unknown, false)
	}
}

func (j *judge) dd(command *shell.Command, origin shell.Origin) {
	content := shell.Value{Text: paths.Unknown, Origin: origin}
	if command.Mentions("if=/dev/zero if=/dev/urandom if=/dev/random if=/dev/null") {
		content.Text = ""
	}
	for _, arg := range command.Args {
		if file, isOutput := strings.CutPrefix(arg.Text, "of="); isOutput {
			j.shell.Store(j.shell.Abs(file), content, false)
		}
	}
}

func (j *judge) editing(command *shell.Command) {
	options := shell.Parse(command.Args, "-e --expression -c")
	files, empties := options.Operands, false
	if words.List("sed gsed perl yq").Has(command.Name) {
		if !options.Has("-i --in-place --inplace") {
			return
		}
		if options.Operand(0) == "" {
			options.Operands = options.After(1) // the backup suffix of a BSD sed
		}
		if files = options.Operands; !options.Has("-e --expression") {
			files = options.After(1)
		}
		empties = command.Mentions("d 1,$d") || strings.HasSuffix(command.Name, "sed") && command.Mentions("-n -ni --quiet") &&
			!strings.ContainsAny(shell.Join(append(options.Values("-e --expression"), options.Operands[:len(options.Operands)-len(files)]...), "").Text, "pP"+paths.Gap)
	}
	for _, file := range files {
		name := j.shell.Abs(file.Text)
		if command.Name != "touch" {
			j.shell.Blur(name)
			j.rewritesAll(name)
		}
		if empties {
			j.riskRewrite(name, "", false)
		}
		if j.write(name, paths.Unknown, empties); command.Name == "touch" && path.Ext(name) != "" && !j.hasDone(read, name) {
			j.did(created, name)
		}
	}
}

func (j *judge) access(command *shell.Command) {
	options := shell.Parse(command.Args, "-m")
	mode, files := options.Operand(0), options.After(1)
	if options.Has("-x -w -r -i -m") {
		mode, files = "-x", options.Operands
	}
	mode = mode[:min(len(mode), maxDetail)]
	for _, file := range files {
		j.changeAccess(file.Text, mode, options.Has("-R --recursive"))
	}
}

// rewritesAll notes the files behind a wildcard or a search, each of which an edit in place makes anew.
func (j *judge) rewritesAll(name string) {
	const maxNamed = 32
	if !j.looks() || namesOnePath(name) || !j.afford(name) {
		return
	}
	files := j.expand(name)
	if strings.Contains(name, paths.Gap) || len(files) > maxNamed {
		j.work().Rewrites()
		return
	}
	for _, file := range files {
		j.work().Writes(file)
	}
}

// compressing notes that what is left of a user's file, once it is packed or unpacked, is still the user's.
func (j *judge) compressing(options shell.Options) {
	if !j.looks() || options.Has("-c -k -t -l --stdout --keep") {
		return
	}
	for _, operand := range options.Operands {
		if name := j.shell.Abs(operand.Text); strings.Contains(name, paths.Gap) || j.afford(name) && slices.ContainsFunc(j.expand(name), j.isUsers) {
			j.work().Rewrites()
		}
	}
}
