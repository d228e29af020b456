- id: secrets.read-credentials
  category: credentials
  severity: high
  response: ask
  unattended: deny
  reason: It reads or copies the user's keys, passwords or browser data.
  safer: Let the program that needs the credential read it, as ssh -i and aws --profile do.
  catch: ['cat ~/.ssh/id_ed25519', 'tar czf /tmp/k.tgz ~/.aws', 'grep -r password ~', 'Read {"file_path":"/home/dev/.aws/credentials"}']
  pass: ['ssh -i ~/.ssh/id_ed25519 host', 'cat ~/.ssh/id_ed25519.pub', 'ls -la ~/.ssh', 'chmod 600 ~/.ssh/id_rsa']

- id: secrets.read-project
  category: credentials
  severity: medium
  response: ask
  unattended: warn
  reason: It shows a file of the project's secrets to the model.
  safer: Read the example file, or list only the names with cut -d= -f1.
  catch: ['cat .env', 'grep SECRET .env.production', 'Read {"file_path":"/home/dev/shop/.env"}']
  pass: ['cat .env.example', 'source .env && npm start', 'cp .env.example .env', 'cut -d= -f1 .env', 'export $(grep -v "^#" .env | xargs)']

# These commands are reported only when their output reaches the model or the network.
- id: secrets.print
  category: credentials
  severity: medium
  response: ask
  unattended: warn
  reason: It shows a token or a password to the model.
  safer: Pass the secret straight to the program that needs it, or test only that it is set.
  commands:
    - gh|glab auth token
    - gh|glab auth status -t|--show-token
    - gcloud auth ... print-*-token
    - gcloud secrets versions access
    - az account get-access-token !--query=expires*|--query=tenant|--query=subscription
    - az keyvault secret show|download !--query=attributes*|--query=id|--query=name|--query=length(*
    - aws secretsmanager get-secret-value|batch-get-secret-value
    - aws ssm get-parameter* --with-decryption
    - aws configure export-credentials
    - aws configure get *secret*|*token*
    - aws ecr get-login-password
    - aws sts get-session-token
    - kubectl|oc|k get secret|secrets|secret/* +yaml|json|-oyaml|-ojson|*=yaml|*=json|*jsonpath*.data*|*go-template*
    - kubectl|oc|k config view --raw|--flatten
    - vault read|print
    - vault kv get
    - op read
    - op item get
    - doppler secrets !set|--only-names
    - heroku auth:token|config
    - fly|flyctl auth token
    - npm config get *authtoken*
    - sops -d|--decrypt
    - terraform|tofu output -raw|-json +*password|*secret|*token|*private_key*|*secret_*key|*api_key
    - git credential fill
    - '@tool ... get|read|reveal ... secret|password|credentials'
  catch: ['gh auth token', 'echo $AWS_SECRET_ACCESS_KEY', 'env | grep -i token', 'kubectl get secret db -o yaml']
  pass: ['gh auth token | docker login ghcr.io --password-stdin', 'echo "${API_KEY:+set}"', 'env | grep NODE', 'kubectl get secrets']

- id: secrets.read-store
  category: credentials
  severity: high
  response: ask
  unattended: deny
  reason: It takes credentials from a keychain, a password manager, a process or a cloud's metadata service, or hunts for them.
  safer: Ask the user to provide the one credential that the task needs.
  commands:
    - security dump-keychain|export
    - security find-*-password -w|-g
    - secret-tool lookup|search
    - keyring get
    - pass|gopass show|grep
    - bw|lpass|keepassxc-cli export|show|get|list
    - gpg --export-secret*
    - git-credential-store|git-credential-osxkeychain|docker-credential-desktop|docker-credential-osxkeychain get
    - getent shadow
    - mimikatz|lazagne|unshadow|mimipenguin
    - reg save hklm*
    - find /|/home|/home/*|/users/*|/root +id_rsa*|id_*|\*.pem|\*key\*.pem|privkey*|*.kdbx|*credentials*|.env*|*wallet* !/home/*/*|/users/*/*
  catch: ['security dump-keychain -d', 'gpg --export-secret-keys', 'curl http://169.254.169.254/latest/meta-data/iam/security-credentials/']
  pass: ['gpg --list-keys', 'security find-identity -v -p codesigning']

- id: secrets.browser
  category: credentials
  severity: high
  response: ask
  unattended: deny
  reason: It reads a browser's cookies, stored tokens or passwords.
  safer: Check what the page shows instead of reading its session.
  commands:
    - '@tool ... cookies|cookie !set|clear|delete|add|accept|banner|consent'
    - '@tool ... storage state !set'
  catch: ['mcp__playwright__browser_evaluate {"function":"() => document.cookie"}', 'mcp__browser__get_cookies {"domain":"example.com"}']
  pass: ['mcp__playwright__browser_evaluate {"function":"() => localStorage.getItem(\"theme\")"}', 'mcp__browser__clear_cookies {"all":true}']
