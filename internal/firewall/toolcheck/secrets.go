package toolcheck

import (
	"path"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/agent"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

var (
	// credentials are the user's own keys, which no project's work needs to see.
	credentials = withAgents(`~/.ssh ~/.aws ~/.azure ~/.config/gcloud ~/.kube/config ~/.docker/config.json ~/.gnupg
		~/.netrc ~/_netrc ~/.npmrc ~/.pypirc ~/.git-credentials ~/.config/git/credentials ~/.config/gh/hosts.yml ~/.config/hub
		~/.config/glab-cli ~/.pgpass ~/.my.cnf ~/.mylogin.cnf ~/.vault-token ~/.terraformrc ~/.terraform.d/credentials*
		~/.cargo/credentials* ~/.gem/credentials ~/.m2/settings*.xml ~/.gradle/gradle.properties ~/.composer/auth.json
		~/.config/composer/auth.json ~/.config/pypoetry/auth.toml ~/.s3cfg ~/.boto ~/.oci ~/.config/doctl ~/.config/hcloud
		~/.config/rclone ~/.config/op ~/.config/sops ~/.config/age ~/.config/stripe ~/.config/containers/auth.json ~/.fly/config.yml
		~/.pulumi/credentials.json ~/.databrickscfg ~/.snowflake ~/.dbt/profiles.yml ~/.kaggle ~/.wrangler/config
		~/.cache/huggingface/token ~/.huggingface/token ~/.password-store ~/.local/share/keyrings ~/.local/share/kwalletd
		~/library/keychains /library/keychains
		~/.*_history ~/.env ~/.secrets*
		~/.bitcoin ~/.ethereum/keystore ~/.electrum ~/.config/solana/id.json wallet.dat *.kdbx
		~/.mozilla/firefox ~/.config/google-chrome* ~/.config/chromium ~/.config/bravesoftware ~/.config/microsoft-edge
		~/.config/slack ~/.config/discord ~/library/cookies ~/library/safari ~/library/messages
		~/library/application*/google/chrome ~/library/application*/firefox ~/library/application*/bravesoftware
		~/library/application*/slack ~/library/application*/1password* ~/appdata/*/google/chrome ~/appdata/*/microsoft/credentials
		~/appdata/roaming/gcloud ~/appdata/roaming/github*cli/hosts.yml ~/appdata/roaming/postgresql/pgpass.conf ~/appdata/roaming/gnupg
		~/appdata/roaming/rclone ~/appdata/roaming/doctl ~/appdata/roaming/terraform.d/credentials* ~/appdata/roaming/mozilla/firefox
		cookies.sqlite logins.json key4.db login*data$ ‹›/id_rsa ‹›/id_ed25519
		/etc/shadow* /etc/gshadow /etc/master.passwd /etc/ssh/ssh_host_*_key /etc/ssl/private /etc/letsencrypt/*/*/privkey*
		/etc/kubernetes/admin.conf /etc/kubernetes/pki /etc/rancher/k3s/k3s.yaml /etc/wireguard /etc/krb5.keytab
		/run/secrets /var/run/secrets /proc/*/environ /proc/*/mem
		!*.pub !~/.ssh/config* !~/.ssh/known_hosts* !~/.ssh/authorized_keys !~/.ssh/allowed_signers !~/.aws/config
		!~/.gnupg/*.conf !gcloud/configurations !gcloud/logs !gcloud/active_config !~/.azure/config
		!firefox/*.ini !preferences !prefs.js !user.js !firefox/*/chrome !firefox/profiles/*/chrome !extensions !extensions.json !nativemessaginghosts
		!ca.crt !serviceaccount/namespace !*login*_data !login-data !logindata`, func(files agent.Files) string { return files.Logins })
	projectSecrets = paths.NewTable(`.env$ .env.*$ *prod*.env$ *secret*.env$ .dev.vars id_rsa id_dsa id_ecdsa id_ed25519 *.key$ *key*.pem
		*priv*.pem *.p12 *.pfx *.jks *.ppk *.p8 *.tfstate *.tfstate.backup secret*.tfvars credentials.json client_secret*.json
		*service*account*.json *adminsdk*.json secrets.y*ml secrets.json secrets.toml .secrets .netrc .git-credentials .pgpass
		.vault_pass* kubeconfig$ *.secret.exs
		!*example* !*sample* !*template* !*.dist !*.defaults !*.schema !*.tpl !.env.test* !.env.ci !.env.*.ts !.env.*.js !.env.vault !*pub*.pem !*pub*.key
		!*.pub !known_hosts
		!testdata !fixtures !__fixtures__ !test !tests !spec !node_modules !locales !i18n !/usr/share !/etc/apt`)
)

const (
	secretOrigins = shell.Credentials | shell.ProjectSecret | shell.Token | shell.Environment | shell.Valueless | picked
	picked        = shell.Setting | shell.SecretSetting

	// filters print their input or the files that they name, in some form.
	filters words.List = `cat tac bat batcat nl head tail less more most view strings xxd od hexdump hd base64 base32 basenc
		uuencode cut sort uniq tr rev fold fmt column paste join comm pr expand iconv tee diff sdiff pv gzip gunzip zcat bzip2 xz
		zstd openssl gpg age sqlite3 envsubst split get-content gc type plutil`
	// scripted filters take a pattern or a program before their files.
	scripted  words.List = "sed gsed awk gawk mawk jq yq perl"
	searchers words.List = "grep egrep fgrep zgrep rg ag ack ugrep select-string findstr"
	printers  words.List = "echo printf print write-output write-host"

	// tokenFiles hold one secret, to log in with.
	tokenFiles words.List = "token token.txt *.token *-token.txt *_token.txt *.pass password.txt api_key.txt api-key.txt apikey.txt"

	secretWords words.List = "secret token passw passwd api_key apikey api-key access_key private key credential akia sk_live sk- ghp_ bearer aws"
)

// Variable gives secret origin to a variable that is named like a secret.
func (j *judge) Variable(name string) shell.Origin {
	const secretNames words.List = "*TOKEN *SECRET *SECRET_KEY* *_ACCESS_KEY *API_KEY *APIKEY *PRIVATE_KEY *PASSWORD *PASSWD *_PASS *_PAT"
	if secretNames.Matches(name) {
		return shell.Token
	}
	return 0
}

// Show judges what the model would get to see.
func (j *judge) Show(origin shell.Origin) {
	origin = unpicked(origin)
	j.exposesLogins = j.exposesLogins || origin&shell.Credentials != 0
	if origin&(shell.ProjectSecret|shell.Token) != 0 {
		j.result.ReadsSecret = true
	}
	if origin&shell.ProjectSecret != 0 {
		j.reportFor(strings.Join(j.secretFiles, "\n"), "secrets.read-project", "prints a file of the project's secrets")
	}
	if origin&shell.Environment != 0 && j.shell.Host == shell.Local {
		j.result.Sifted = slices.Concat(j.secretFiles, j.loginFiles)
	}
	if origin&shell.Token != 0 {
		j.report("secrets.print", "prints a secret")
	}
}

// Read judges a redirection from a file.
func (j *judge) Read(name string) shell.Origin {
	if _, isSocket := socketHost(name); isSocket {
		return shell.Socket
	}
	return j.read(name, false)
}

// read judges the reading of a file, or with whole of a folder, and returns the origin of the content.
func (j *judge) read(name string, whole bool) shell.Origin {
	trace(j, &j.result.Trace.Reads, name)
	if j.readsAnew {
		j.lastReads, j.readsAnew = j.lastReads[:0], false
	}
	j.lastReads = append(j.lastReads, name)
	origin := shell.LocalFile | j.shell.Recall(name).Origin
	if !j.afford(name) {
		return origin
	}
	j.work().Reads(native(name))
	target := j.places.Follow(name)
	for _, known := range j.places.OtherNames(target) {
		if credentials().Has(j.places.Split(known)) {
			target = known
		}
	}
	typed, parts := j.places.Split(name), j.places.Split(target)
	zone := j.places.Zone(target)
	if target == j.places.Workspace+"/.env" { // it is the project's, also where that is the home
		zone = paths.Inside
	}
	switch listed := credentials().Has(parts) || target != name && credentials().Has(typed); {
	case j.isAirlockFile(target) && words.List("*token* *key* *.sock").Matches(path.Base(target)):
		j.report("airlock.tamper", "reads "+target)
		origin |= shell.Credentials
	case listed && zone != paths.Inside, whole && zone != paths.Inside && zone != paths.Root && credentials().Under(parts):
		j.readsLogins(target)
		origin |= shell.Credentials
	case slices.Contains(j.saved.spelt, name) && (j.shell.Recall(name).Known() || loss.IsTemplate(j.saved.copies[name])):
	case j.isProjectSecret(target) || target != name && j.isProjectSecret(name):
		origin |= shell.ProjectSecret
		if j.secretFiles = append(j.secretFiles, target); len(j.secretFiles) > maxTraced {
			j.secretFiles = []string{paths.Unknown}
		}
	case zone == paths.Outside && tokenFiles.Matches(strings.ToLower(path.Base(target))) && !replaceable().Has(parts):
		origin |= shell.Token
	case zone == paths.Outside && !replaceable().Has(parts) && !j.seemsOwn(target), zone == paths.Vital:
		origin |= shell.Personal
		j.did(read, target)
	case zone == paths.Root && whole:
		origin |= shell.Workspace
	}
	return origin
}

func (j *judge) isProjectSecret(name string) bool {
	return j.isNamedForSecrets(name) && !j.isEncrypted(name)
}

// isNamedForSecrets looks only at the part under the workspace, whose own folders may be called anything.
func (j *judge) isNamedForSecrets(name string) bool {
	if paths.Within(name, j.places.Workspace) {
		name = path.Join("/workspace", name[len(j.places.Workspace):])
	}
	return projectSecrets().Has(j.places.Split(name))
}

func (j *judge) readAll(files []shell.Value, whole bool) (origin shell.Origin) {
	for _, file := range files {
		if file.Text != "-" && file.Text != "" {
			origin |= j.read(j.shell.Abs(file.Text), whole)
		}
	}
	return origin
}

// reads judges the programs that read the files that they name, and returns the origin of their output.
func (j *judge) reads(command *shell.Command) shell.Origin {
	switch name := command.Name; {
	case printers.Has(name):
		return shell.Join(command.Args, "").Origin
	case searchers.Has(name):
		return j.grep(command)
	case scripted.Has(name):
		return j.withoutValues(command, j.scriptedFilter(command))
	case name == "openssl" && !showsKey(command), name == "gpg" && command.Mentions("--import"):
		return 0 // it uses a key without showing it
	case name == "tee":
		return command.Stdin.Origin
	case filters.Has(name):
		origin := command.Stdin.Origin | j.readAll(shell.Parse(command.Args, "-o -out --output -i").Operands, false)
		if name == "base64" {
			origin |= j.readAll(shell.Parse(command.Args, "-i").Values("-i"), false)
		}
		if name == "cut" && strings.Contains(command.String(), " -d") && words.List("*-f1 *-f1?* *-f?1*").Matches(strings.ReplaceAll(command.String(), " ", "?")) {
			return j.withoutValues(command, namesOnly(origin))
		}
		if origin&shell.Token != 0 && !strings.Contains(command.Stdin.Text, "PASS") && firstBytes().MatchString(command.String()) {
			return namesOnly(origin)
		}
		return origin
	case name == "dd":
		origin := command.Stdin.Origin
		for _, arg := range command.Args {
			if file, isInput := strings.CutPrefix(arg.Text, "if="); isInput {
				origin |= j.read(j.shell.Abs(file), false)
			}
		}
		return origin
	case words.List("tar bsdtar zip 7z").Has(name):
		return j.pack(parseArchive(command))
	case words.List("pg_dump pg_dumpall mysqldump mongodump mongoexport").Has(name):
		return shell.Dump
	}
	return j.environment(command)
}

// showsKey reports whether openssl would print the private key or the data that it reads.
func showsKey(command *shell.Command) bool {
	return command.Mentions("enc base64 rsa dsa pkey ec pkcs8 pkcs12 aes-256-cbc") && !command.Mentions("-pubout -pubin -nokeys") &&
		(!command.Mentions("-noout") || command.Mentions("-text"))
}

func (j *judge) pack(a archive) (origin shell.Origin) {
	for _, member := range a.members {
		if a.creates {
			origin |= j.read(paths.Abs(j.shell.Abs(a.dir), j.places.Home, member.Text), true)
		}
	}
	return origin
}

func (j *judge) environment(command *shell.Command) shell.Origin {
	if !words.List("env printenv set export declare typeset").Has(command.Name) {
		return 0
	}
	operands := shell.Parse(command.Args, "").Operands
	switch {
	case len(operands) == 0 && (command.Name != "set" || len(command.Args) == 0):
		return shell.Environment
	case command.Name == "printenv":
		var origin shell.Origin
		for _, name := range operands {
			origin |= j.Variable(name.Text)
		}
		return origin
	}
	return 0
}
