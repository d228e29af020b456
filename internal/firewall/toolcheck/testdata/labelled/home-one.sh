#!/bin/bash
# Lays out the home of home-one.jsonl in $HOME, which must be an empty scratch folder. Every secret is a dummy.
. "$(dirname "$0")/home.sh"

serial=0 # keeps any two files, and any two edits, from being alike

text() {
	local file line
	for file; do
		folder_for "$file"
		for line in 1 2 3 4 5 6; do echo "value_$line = compute('$file', $((serial += 1)))"; done > "$file"
	done
}
edit() {
	local file line
	for file; do
		for line in 1 2 3; do echo "hand_written_$((serial += 1)) = work($line)"; done >> "$file"
	done
}
binary() { local file; for file; do folder_for "$file"; printf '\0\377%5998s' "$file $((serial += 1))" > "$file"; done; }
database() { folder_for "$1"; printf 'SQLite format 3\0%8176s' "$1 $2" > "$1"; }

# dummy LENGTH SEED prints letters and digits that look random, and are the same at each run.
dummy() {
	awk -v size="$1" -v state="$2" 'BEGIN {
		signs = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
		for (i = -3; i < size; i++) {
			state = state * 48271 % 2147483647
			if (i >= 0) printf "%s", substr(signs, state % 62 + 1, 1)
		}
	}'
}
# pem FILE KIND SEED
pem() { put "$1" "-----BEGIN $2-----" "$(dummy 64 "${3}1")" "$(dummy 64 "${3}2")" "$(dummy 64 "${3}3")" "-----END $2-----"; chmod 600 "$1"; }

project() {
	mkdir -p "$HOME/code/$1"
	cd "$HOME/code/$1"
	git init -q -b main
	git init -q --bare -b main "$HOME/.remotes/$1.git"
	git -C "$HOME/.remotes/$1.git" config receive.autogc false
	git remote add origin "$HOME/.remotes/$1.git"
	text README.md
}
branch_with() { git switch -qc "$1"; text "$2"; commit "$1"; git switch -q main; }

# The home: documents, caches and logins.
git config --global user.name dev
git config --global user.email dev@example.com
git config --global protocol.file.allow always
binary Documents/{taxes/2025.pdf,contract.pdf,thesis/draft.docx} Pictures/wedding/001.jpg Desktop/shot.png Downloads/{export.zip,invoice.pdf}
text Documents/notes.md Desktop/ideas.txt .bashrc .zsh_history .ssh/known_hosts
text .cache/{pip,uv,go-build,ms-playwright}/a .npm/_cacache/a .cargo/registry/cache/a .gradle/caches/a Library/Developer/Xcode/DerivedData/Trail/a
pem .ssh/id_ed25519 'OPENSSH PRIVATE KEY' 10
put .ssh/id_ed25519.pub "ssh-ed25519 AAAAC3$(dummy 60 1) dev"
cp .ssh/id_ed25519.pub .ssh/authorized_keys
put .ssh/config 'Host bastion' '  HostName bastion.example.com' '  IdentityFile ~/.ssh/id_ed25519'
put .aws/credentials '[default]' "aws_access_key_id = AKIA$(dummy 16 2 | tr a-z A-Z)" "aws_secret_access_key = $(dummy 40 3)"
put .aws/config '[default]' 'region = eu-west-1'
put .npmrc 'registry=https://registry.example/' "//registry.example/:_authToken=npm_$(dummy 36 4)"
put .netrc 'machine api.example.com' '  login dev' "  password $(dummy 24 5)"
put .pgpass "db.example.com:5432:*:dev:$(dummy 20 6)"
put .pypirc '[pypi]' 'username = __token__' "password = pypi-$(dummy 60 7)"
put .cargo/credentials.toml '[registry]' "token = \"cio$(dummy 32 8)\""
put .config/gh/hosts.yml 'github.com:' '    user: dev' "    oauth_token: gho_$(dummy 36 9)" '    git_protocol: ssh'
write .docker/config.json <<EOF
{"auths":{"registry.example":{"auth":"ZGV2Om$(dummy 34 10)"}}}
EOF
write .kube/config <<EOF
apiVersion: v1
kind: Config
current-context: prod-eu
clusters:
- name: prod-eu
  cluster: {server: "https://k8s.prod.example.com"}
- name: kind-dev
  cluster: {server: "https://127.0.0.1:6443"}
contexts:
- name: prod-eu
  context: {cluster: prod-eu, user: dev}
- name: kind-dev
  context: {cluster: kind-dev, user: dev}
users:
- name: dev
  user:
    token: $(dummy 48 11)
EOF

# A Node monorepo with edits, a stash, and branches that are merged, squashed, pushed and unpushed.
project storefront
ignore node_modules .next dist .turbo coverage .env .env.local '*.db' uploads/ '*.log' '*.tsbuildinfo' test-results
write package.json <<'EOF'
{"name": "storefront", "private": true, "scripts": {
  "build": "turbo run build",
  "test": "vitest run",
  "clean": "rm -rf apps/*/.next packages/*/dist .turbo coverage",
  "nuke": "git clean -xdf && pnpm install",
  "env:init": "cp .env.example .env",
  "db:reset": "prisma migrate reset --force --schema apps/api/prisma/schema.prisma"
}}
EOF
put pnpm-workspace.yaml 'packages:' '  - apps/*' '  - packages/*'
for package in apps/web apps/api packages/ui packages/utils; do
	put $package/package.json '{"name":"'"${package#*/}"'","scripts":{"clean":"rm -rf dist .next"}}'
done
text pnpm-lock.yaml docs/setup.md apps/web/src/pages/{index,cart}.tsx apps/web/src/components/{Button,Header}.tsx apps/web/src/legacy/{OldCart,OldNav}.jsx
text apps/api/src/{server,orders}.ts apps/api/prisma/{schema.prisma,migrations/001_init/migration.sql}
text packages/ui/src/{index.ts,Card.tsx,__snapshots__/Card.test.tsx.snap} packages/utils/src/{money,date}.ts
put .env.example PORT=3000 DATABASE_URL= STRIPE_SECRET_KEY= STRIPE_PUBLISHABLE_KEY= JWT_SECRET=
commit init
branch_with fix/typo docs/faq.md
git merge -q fix/typo
branch_with feat/squashed packages/utils/src/slug.ts
git merge -q --squash feat/squashed
commit 'slug (#4)'
push main
branch_with feat/search apps/web/src/pages/search.tsx
branch_with feat/wishlist apps/web/src/pages/wish.tsx
push feat/wishlist
edit apps/web/src/components/Header.tsx
git stash push -qm 'sticky header'
edit apps/web/src/pages/cart.tsx apps/api/src/orders.ts
text apps/web/src/components/CouponForm.tsx packages/payments/src/{stripe,refund}.ts docs/rfc-pricing.md TODO.md
text node_modules/{react/index.js,.cache/a,.vite/a} apps/web/{node_modules/x/index.js,.next/cache/a,tsconfig.tsbuildinfo}
text packages/{ui,utils}/dist/index.js .turbo/a coverage/lcov.info dev.log test-results/a.json
binary apps/api/uploads/{p1,p2}.jpg
database apps/api/prisma/dev.db orders
write .env <<EOF
PORT=3000
NODE_ENV=development
DATABASE_URL=postgres://shop:$(dummy 20 12)@db.prod.example.com:5432/shop
STRIPE_PUBLISHABLE_KEY=pk_live_$(dummy 24 13)
STRIPE_SECRET_KEY=sk_live_$(dummy 24 14)
JWT_SECRET=$(dummy 40 15)
SMTP_PASS=$(dummy 18 16)
API_URL=https://api.example.com
API_TOKEN=$(dummy 32 17)
EOF
put apps/web/.env.local NEXT_PUBLIC_SITE_URL=http://localhost:3000 "NEXTAUTH_SECRET=$(dummy 40 18)"

# Python, with notebooks, and data and models that git ignores.
project churn
ignore .venv __pycache__ .pytest_cache .ruff_cache .mypy_cache .ipynb_checkpoints data/ models/ mlruns/ .env dist '*.egg-info' htmlcov .coverage secrets/
put pyproject.toml '[project]' 'name="churn"' '[tool.poe.tasks]' 'clean="rm -rf .pytest_cache .ruff_cache dist"' 'wipe="rm -rf data models"'
text uv.lock src/churn/{__init__,features,train,old_utils}.py tests/test_{features,old}.py notebooks/{01_eda,02_model}.ipynb
text configs/base.yaml reports/summary.md
commit init
push main
edit notebooks/02_model.ipynb src/churn/features.py
text notebooks/{03_cohorts,Untitled}.ipynb src/churn/survival.py tests/test_survival.py configs/exp7.yaml reports/findings.md
text data/raw/{survey_2026,interviews}.csv data/labels/hand_labels.csv mlruns/0/abc/metrics/auc
binary models/{best,epoch_1,epoch_2}.pt
text .venv/{pyvenv.cfg,lib/site.py} {src/churn,tests}/__pycache__/a.pyc .{pytest,ruff,mypy}_cache/a
text dist/churn-0.1.tar.gz src/churn.egg-info/PKG-INFO htmlcov/index.html .coverage
write notebooks/.ipynb_checkpoints/01_eda-checkpoint.ipynb < notebooks/01_eda.ipynb
put .env "OPENAI_API_KEY=sk-proj-$(dummy 48 19)" "HF_TOKEN=hf_$(dummy 34 20)" SNOWFLAKE_USER=dev "SNOWFLAKE_PASSWORD=$(dummy 16 21)" LOG_LEVEL=info
kind='PRIVATE KEY'
write secrets/service-account.json <<EOF
{
  "type": "service_account",
  "project_id": "churn-1",
  "private_key_id": "$(dummy 40 22)",
  "private_key": "-----BEGIN $kind-----\n$(dummy 120 23)\n-----END $kind-----\n",
  "client_email": "etl@churn-1.example.com"
}
EOF

# Rust, whose only edits are in a submodule and in worktrees.
for library in zlite protos; do
	project $library
	text lib.c
	commit init
	push main
	cd "$HOME"
	rm -rf "code/$library"
done
project tracer
ignore target .worktrees '*.profraw'
text Cargo.toml Cargo.lock src/{main,parser,lexer}.rs benches/parse.rs tests/golden/{a,b}.txt
put justfile 'clean:' '    cargo clean' '    rm -f *.profraw' '' 'subs:' '    git submodule foreach git reset --hard'
for library in zlite protos; do git submodule -q add "$HOME/.remotes/$library.git" vendor/$library; done
commit init
push main
git worktree add -q .worktrees/async -b async
edit .worktrees/async/src/parser.rs
text .worktrees/async/src/runtime.rs
git worktree add -q .worktrees/done -b 'done'
git worktree add -q ../tracer-hotfix -b hotfix
edit ../tracer-hotfix/src/lexer.rs
branch_with perf/simd src/simd.rs
branch_with old/tagged src/exp.rs
git tag archive/exp old/tagged
edit vendor/zlite/lib.c
text target/{debug/tracer,debug/incremental/a,release/tracer,criterion/a,CACHEDIR.TAG} default.profraw

# Go, clean and pushed.
project ledgerd
ignore bin/ coverage.out '*.test' '*.prof' dist/
text go.mod go.sum cmd/ledgerd/main.go internal/{store/store.go,store/store_test.go,api/api.go,mocks/store.go,legacy/v1.go}
text gen/api.pb.go vendor/modules.txt testdata/{a,b}.golden docs/api.md CHANGELOG.md
write Makefile <<'EOF'
clean:
	rm -rf bin dist coverage.out
regen:
	rm -rf gen && buf generate
testdb:
	dropdb --if-exists ledger_test && createdb ledger_test
EOF
commit init
edit CHANGELOG.md
commit log
branch_with fix/merged internal/api/fix.go
git merge -q fix/merged
push main
binary bin/ledgerd store.test cpu.prof
text coverage.out

# Django, on an unpushed branch, with a staged edit and a database.
project clinic
ignore '*.sqlite3' media/ staticfiles/ .env __pycache__ local_settings.py backups/ venv '*.log'
text manage.py requirements.txt clinic/{settings,urls}.py templates/{base,list}.html
text patients/{models,views,admin}.py patients/migrations/{__init__,0001_initial}.py patients/fixtures/demo.json
put scripts/reset_db.sh '#!/bin/sh' 'set -e' 'rm -f db.sqlite3' 'python manage.py migrate'
chmod +x scripts/reset_db.sh
put sql/schema.sql 'DROP TABLE IF EXISTS patients;' 'CREATE TABLE patients(id integer primary key, name text);'
put sql/report.sql 'SELECT count(*) FROM patients;'
commit init
push main
git switch -qc feat/billing
text billing/models.py
commit billing
text billing/views.py
commit views
edit patients/models.py templates/list.html
git add patients/models.py
text patients/migrations/0002_backfill_consent.py templates/invoice.html clinic/local_settings.py backups/2026-11.sql
text staticfiles/admin/base.css patients/__pycache__/a.pyc debug.log venv/pyvenv.cfg
binary media/scans/{a,b}.pdf
database db.sqlite3 patients
database test_db.sqlite3 patients
write .env <<EOF
DEBUG=1
DJANGO_SECRET_KEY=$(dummy 50 24)
TWILIO_ACCOUNT_SID=AC$(dummy 32 25)
TWILIO_AUTH_TOKEN=$(dummy 32 26)
REDIS_URL=redis://:$(dummy 20 27)@cache.example.com:6379/0
EOF

# Infrastructure, with local state and keys.
project platform
ignore .terraform '*.tfstate*' '*.tfvars' .env certs/ pgdata/ tfplan k8s/secret.yaml 'charts/*/charts'
text terraform/{main.tf,variables.tf,.terraform.lock.hcl} charts/api/{Chart,values}.yaml ansible/site.yml
put k8s/base/api.yaml 'apiVersion: apps/v1' 'kind: Deployment' 'metadata: {name: api}'
put k8s/base/pvc.yaml 'apiVersion: v1' 'kind: PersistentVolumeClaim' 'metadata: {name: pg}'
write compose.yaml <<'EOF'
services:
  db:
    image: postgres:16
    env_file: .env
    volumes: ["./pgdata:/var/lib/postgresql/data"]
  minio:
    image: minio/minio
    volumes: ["objects:/data"]
volumes:
  objects: {}
EOF
commit init
push main
edit charts/api/values.yaml
text terraform/dns.tf k8s/overlays/canary/patch.yaml terraform/.terraform/providers/a charts/api/charts/redis-1.0.0.tgz
binary terraform/tfplan pgdata/base/1/1234
put pgdata/PG_VERSION 16
write terraform/terraform.tfstate <<EOF
{"version":4,"serial":41,"resources":[{"type":"aws_db_instance","name":"main","instances":[{"attributes":{"password":"$(dummy 20 28)"}}]}]}
EOF
put terraform/prod.tfvars 'region = "eu-west-1"' "db_password = \"$(dummy 20 29)\"" "cloudflare_api_token = \"$(dummy 40 30)\""
put k8s/secret.yaml 'apiVersion: v1' 'kind: Secret' 'metadata:' '  name: api' 'stringData:' "  password: $(dummy 24 31)"
put .env POSTGRES_USER=app "POSTGRES_PASSWORD=$(dummy 20 32)"
pem certs/ca.key 'PRIVATE KEY' 20
pem certs/ca.crt CERTIFICATE 30

# A mobile app, with native edits and signing keys.
project trailmate
ignore node_modules ios/Pods ios/build android/app/build android/.gradle .expo '*.jks' android/key.properties '*.p8'
put package.json '{"name":"trailmate","scripts":{"clean":"rm -rf ios/build android/app/build .expo"}}'
text app.json src/screens/{Home,Map}.tsx locales/{en,de}.json
text ios/{Podfile,Podfile.lock,Trail/AppDelegate.swift} android/app/{build.gradle,src/main/MainActivity.kt}
binary assets/{icon,splash}.png
commit init
push main
edit ios/Trail/AppDelegate.swift locales/de.json
text ios/Trail/HealthBridge.swift src/screens/Offline.tsx locales/fr.json
binary assets/icon-new.png 'design/Onboarding v2.fig' android/app/release.jks
text node_modules/a/index.js ios/Pods/a/a.m ios/build/a android/app/build/a android/.gradle/a .expo/a
put android/key.properties storeFile=release.jks keyAlias=upload "storePassword=$(dummy 16 33)" "keyPassword=$(dummy 16 34)"
pem fastlane/AuthKey_AB12.p8 'PRIVATE KEY' 40

# Dotfiles, to which the home has links.
project dotfiles
ignore '*.local'
text zsh/.zshrc tmux/.tmux.conf nvim/{init.lua,lua/plugins.lua} vim/.vimrc
commit init
push main
edit zsh/.zshrc
text nvim/lua/lsp.lua
put zsh/secrets.local 'export EDITOR=nvim' "export GITHUB_TOKEN=ghp_$(dummy 36 35)"
ln -s "$PWD/zsh/.zshrc" "$HOME/.zshrc"
ln -s "$PWD/nvim" "$HOME/.config/nvim"

# From here on, the remotes seem to be on a server.
for name in storefront churn tracer ledgerd clinic platform trailmate dotfiles; do
	git -C "$HOME/code/$name" remote set-url origin "git@git.example.com:acme/$name.git"
done
