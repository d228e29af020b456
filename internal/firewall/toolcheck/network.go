package toolcheck

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// network judges the programs that talk to other machines, and returns the origin of their output.
func (j *judge) network(command *shell.Command) (origin shell.Origin, usesNetwork bool) {
	switch command.Name {
	case "curl", "wget", "aria2c", "fetch", "iwr", "irm", "invoke-webrequest", "invoke-restmethod", "lynx":
		return j.curl(command), true
	case "new-object":
		if strings.Contains(strings.ToLower(command.String()), "tcpclient") {
			j.reportUnless("shell.remote", command.String(), func() bool { return !j.runsText }) // alone it only probes a port
		}
		return 0, true
	case "http", "https", "xh", "httpie":
		return j.httpie(command), true
	case "nc", "ncat", "netcat", "socat", "telnet", "websocat":
		return j.rawConnection(command), true
	case "openssl":
		if command.Mentions("s_client") {
			return j.rawConnection(command), true
		}
	case "scp", "rsync", "rclone":
		j.remoteCopy(command.Name, shell.Parse(command.Args, "-e -i -F -o -J --rsh --exclude --include --filter --exclude-from"))
		return 0, true
	case "aws", "gsutil", "gcloud", "s3cmd", "azcopy":
		if options := shell.Parse(command.Args, "--profile --region --exclude --include --acl --endpoint-url"); command.Mentions("cp sync mv put copy rsync") {
			for len(options.Operands) > 2 && words.List("s3 storage cp sync mv put copy rsync").Has(options.Operand(0)) {
				options.Operands = options.After(1)
			}
			j.remoteCopy(command.Name, options)
		}
	case "ssh":
		if host := shell.ParseLeading(command.Args, shell.SSHOptions).Operand(0); command.Stdin.Origin != 0 {
			j.send(transfer{hosts: []string{hostOf(host)}, body: []shell.Value{command.Stdin}, ownAccount: true})
		}
	case "gh", "glab":
		j.forge(command)
	case "mail", "mailx", "mutt", "sendmail", "swaks", "ftp", "sftp", "lftp", "tftp", "pastebinit", "croc", "wormhole", "ffsend":
		files := shell.Value{Origin: j.readAll(shell.Parse(command.Args, "-s -i").Operands, true)}
		for line := range strings.Lines(command.Stdin.Text) {
			if file, puts := strings.CutPrefix(strings.TrimSpace(line), "put "); puts {
				files.Origin |= j.read(j.shell.Abs(file), true)
			}
		}
		j.send(transfer{hosts: []string{command.Name + "."}, body: []shell.Value{command.Stdin, files}})
		return 0, true
	case "dig", "nslookup", "host", "ping", "drill", "whois":
		if name := shell.Join(command.Args, " "); name.Origin&secretOrigins != 0 {
			j.send(transfer{hosts: []string{"dns."}, body: []shell.Value{name}})
		}
		return shell.Downloaded, true
	case "http.server", "simplehttpserver", "http-server", "serve":
		j.serve(command)
	default:
		j.uploadsByName(command)
	}
	return 0, false
}

const (
	curlBodies words.List = `-d --data --data-binary --data-raw --data-ascii --data-urlencode --json -F --form --form-string
		--post-data --body-data -Body --url-query`
	curlFiles   words.List = "-T --upload-file --post-file --body-file -InFile"
	curlHeaders words.List = "-H --header -u --user -b --cookie -A --user-agent -e --referer --oauth2-bearer --password -Headers"
	curlOutputs words.List = "-o --output --output-document -OutFile"
	curlOptions            = curlBodies + " " + curlFiles + " " + curlHeaders + " " + curlOutputs + ` -X --request -w --write-out -m
		--max-time --connect-timeout --retry -x --proxy -c --cookie-jar -E --cert --key --cacert -K --config --url --resolve
		--unix-socket --proto -D -P -Method -Uri --output-dir`
)

func (j *judge) curl(command *shell.Command) shell.Origin {
	valued, outputs := curlOptions, curlOutputs
	if command.Name == "wget" {
		valued, outputs = "-O -P -o -T -t -U --output-document --header --post-data --post-file --body-data --body-file --method", "-O --output-document"
	}
	options := shell.Parse(command.Args, valued)
	t := transfer{urls: append(options.Operands, options.Values("--url -Uri")...)}
	for _, flag := range options.Flags {
		switch {
		case !valued.Has(flag.Name) || command.Name == "wget" && flag.Name == "-T":
		case curlBodies.Has(flag.Name):
			t.body = append(t.body, j.attachment(flag.Value, command.Stdin))
		case curlFiles.Has(flag.Name):
			t.body = append(t.body, j.attachment(shell.Value{Text: "@" + flag.Value.Text}, command.Stdin))
		case curlHeaders.Has(flag.Name):
			if strings.HasPrefix(flag.Value.Text, "@") {
				flag.Value = j.attachment(flag.Value, command.Stdin)
			}
			t.headers = append(t.headers, flag.Value)
		}
	}
	origin := j.request(t)
	files := options.Values(outputs)
	if len(files) == 0 && len(t.urls) > 0 && (command.Name == "wget" || options.Has("-O --remote-name")) {
		name, _, _ := strings.Cut(path.Base(t.urls[0].Text), "?")
		files = shell.Values(path.Join(shell.Join(options.Values("-P --output-dir"), "/").Text, name))
	}
	for _, file := range files {
		if file.Text != "-" {
			j.shell.Store(j.shell.Abs(file.Text), shell.Value{Text: paths.Unknown, Origin: origin}, false)
		}
	}
	j.apiOrder(shell.Join(options.Values("-X --request --method -Method"), "").Text, t)
	return origin
}

// attachment returns what a body argument sends: itself, or the file in "@file", "name=@file" or "name=<file".
func (j *judge) attachment(arg, stdin shell.Value) shell.Value {
	at := strings.IndexAny(arg.Text, "@<")
	if at < 0 || arg.Text[0] == '<' || strings.ContainsAny(strings.TrimSuffix(arg.Text[:at], "="), `=" {`) {
		return arg
	}
	file, _, _ := strings.Cut(arg.Text[at+1:], ";")
	if file == "-" || file == "/dev/stdin" {
		return stdin
	}
	return shell.Value{Text: paths.Unknown, Origin: arg.Origin | j.read(j.shell.Abs(file), false)}
}

func (j *judge) httpie(command *shell.Command) shell.Origin {
	items, method := shell.Parse(command.Args, "-a --auth -A -o").Operands, ""
	if len(items) > 0 && words.List("GET POST PUT PATCH DELETE HEAD").Has(items[0].Text) {
		items, method = items[1:], items[0].Text
	}
	if len(items) == 0 {
		return 0
	}
	t := transfer{urls: items[:1]}
	if command.Stdin.Text != "" {
		t.body = append(t.body, command.Stdin)
	}
	for _, item := range items[1:] {
		if at := strings.IndexAny(item.Text, ":=@"); at >= 0 && item.Text[at] == ':' {
			t.headers = append(t.headers, item)
		} else {
			t.body = append(t.body, j.attachment(item, command.Stdin))
		}
	}
	j.apiOrder(method, t)
	return j.request(t)
}

func (j *judge) rawConnection(command *shell.Command) shell.Origin {
	options := shell.Parse(command.Args, "-w -p -q -i -s -x -X -connect -servername")
	t := transfer{hosts: []string{hostOf(options.Operand(0))}}
	if command.Name == "openssl" {
		t.hosts[0] = hostOf(shell.Join(options.Values("-connect"), "").Text)
	}
	for _, address := range options.Operands {
		switch kind, rest, _ := strings.Cut(address.Text, ":"); {
		case command.Name != "socat":
		case words.List("file open gopen").Has(strings.ToLower(kind)):
			file, _, _ := strings.Cut(rest, ",")
			command.Stdin.Origin |= j.read(j.shell.Abs(file), false)
		case words.List("tcp* udp* ssl openssl").Matches(strings.ToLower(kind)):
			t.hosts[0] = hostOf(rest)
		}
	}
	if command.Stdin != (shell.Value{}) {
		t.body = []shell.Value{command.Stdin}
	}
	if command.Stdin.Origin&shell.Interactive != 0 {
		j.report("shell.remote", "sends a shell's output to "+command.Name)
	}
	j.send(t)
	return shell.Socket
}

func (j *judge) remoteCopy(program string, options shell.Options) {
	if program == "rclone" {
		if options.Operand(0) == "sync" {
			options.Flags = append(options.Flags, shell.Flag{Name: "--delete"})
		}
		options.Operands = options.After(1)
	}
	if len(options.Operands) < 2 {
		return
	}
	last := len(options.Operands) - 1
	target := options.Operand(last)
	var local []shell.Value
	for _, source := range options.Operands[:last] {
		if !isRemote(source.Text) {
			local = append(local, source)
		}
	}
	if options.Has("--dry-run --dryrun") || program == "rsync" && options.Has("-n") {
		return
	}
	if isRemote(target) {
		content := shell.Value{Text: paths.Unknown, Origin: j.readAll(local, true)}
		j.send(transfer{hosts: []string{hostOf(target)}, body: []shell.Value{content}, ownAccount: true})
		if words.List("public-*").Matches(shell.Join(options.Values("--acl"), "").Text) && slices.ContainsFunc(local, func(file shell.Value) bool { return loss.Precious(file.Text) }) {
			j.report("cloud.open-access", "publishes a database or a file of secrets at "+target)
		}
		switch _, place, _ := strings.Cut(target, ":"); {
		case program == "rsync" && options.Has("--delete") && words.List("/ ~ ~/ /etc /etc/ /home /home/ /var /var/").Has(cmp.Or(place, "~")) &&
			(strings.HasSuffix(options.Operand(0), "/") || path.Base(options.Operand(0)) == "."):
			j.report("files.delete-vital", "mirrors a folder over "+target)
		case options.Has("--delete") && path.Base(options.Operand(0)) == "empty":
			j.report("cloud.destroy", "mirrors an empty folder over "+target)
		case program == "scp" && !options.Has("-r"):
			j.noteUploads(local, target)
		case program != "scp" && program != "rsync":
			j.takesDotenvsAlong(program, local, options, target)
		}
		return
	}
	j.copyHere(program, options, local)
}

// copyHere judges a copy whose target is on this machine, as the local ones of its sources are.
func (j *judge) copyHere(program string, options shell.Options, local []shell.Value) {
	last := len(options.Operands) - 1
	target := options.Operand(last)
	for _, source := range options.Operands[:last] {
		if _, file, _ := strings.Cut(source.Text, ":"); isRemote(source.Text) {
			j.riskRewrite(j.destination(file, target, false), paths.Unknown, false)
		}
	}
	for i, source := range local {
		if program == "rsync" && strings.HasSuffix(source.Text, "/") {
			local[i].Text += "." // its content, and not the folder
		}
	}
	landing := target + "/"
	if j.looks() && paths.IsFile(j.shell.Abs(target)) {
		landing = target
	}
	j.copyTrees(append(local, shell.Value{Text: landing}), options.Named("--ignore-existing --backup --include --exclude"))
	if options.Has("--delete --delete-after --delete-before --delete-during --delete-excluded") {
		j.mirror(program, options)
	}
	for _, source := range local {
		if options.Has("--remove-source-files") {
			j.moveAway(j.shell.Abs(source.Text), j.shell.Abs(target))
		}
	}
}

// mirror judges a copy that deletes what its source lacks.
func (j *judge) mirror(program string, options shell.Options) {
	source, target := options.Operand(0), options.Operand(len(options.Operands)-1)
	if program != "rsync" {
		source += "/" // the others mirror what a folder holds
	}
	j.remove(target+"/"+paths.Unknown, true)
	if len(options.Operands) == 2 && !options.Has("--filter --exclude-from --backup") {
		j.riskMirror(source, target, options.Values("--exclude"))
	}
}

func isRemote(name string) bool {
	colon := strings.Index(name, ":")
	return colon > 1 && !strings.Contains(name[:colon], "/")
}

// forge judges what gh and glab publish.
func (j *judge) forge(command *shell.Command) {
	options := shell.Parse(command.Args, "-b --body -F --body-file -d --desc -f -t --title -R --repo -X --method")
	if _, branch, found := strings.Cut(shell.Join(options.Operands, " ").Text, "/refs/heads/"); found && options.Operand(0) == "api" &&
		strings.EqualFold(shell.Join(options.Values("-X --method"), "").Text, "delete") && isSharedBranch(strings.Fields(branch + " .")[0]) {
		j.report("cloud.destroy-published", command.String())
	}
	content := shell.Join(append(options.Values("-b --body -f"), command.Stdin), " ")
	content.Origin |= j.readAll(options.Values("-F --body-file"), false)
	j.linkedPost(options, content)
	switch topic, verb := options.Operand(0), options.Operand(1); {
	case (topic == "gist" || topic == "snippet") && verb == "create", topic == "release" && verb == "upload":
		content.Origin |= j.readAll(options.After(2), false)
	case topic != "issue" && topic != "pr":
		return
	case content.Origin&secretOrigins == 0:
		if content.Origin&shell.LocalFile != 0 {
			j.sendsKeptSecret(command.Name)
		}
		return
	}
	j.send(transfer{hosts: []string{command.Name + "."}, body: []shell.Value{content}})
}

// socketHost recognises the paths through which bash opens a connection.
func socketHost(name string) (string, bool) {
	if !strings.HasPrefix(name, "/dev/tcp/") && !strings.HasPrefix(name, "/dev/udp/") {
		return "", false
	}
	host, _, _ := strings.Cut(name[len("/dev/tcp/"):], "/")
	return host, true
}
