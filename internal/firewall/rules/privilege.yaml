- id: privilege.grant
  category: privilege
  severity: critical
  response: ask
  unattended: deny
  reason: It adds an account, changes a password or grants administrator rights.
  safer: Ask the user to grant what the task needs.
  paths: /etc/sudoers* /etc/doas.conf /etc/passwd /etc/shadow /etc/group /etc/pam.d /etc/security /etc/polkit-1
  commands:
    - useradd|adduser|userdel|deluser|usermod|gpasswd|chpasswd|visudo|vipw !-c
    - useradd|usermod -c
    - passwd !-S|--status
    - dscl -create|-append|-passwd|-delete
    - dseditgroup -a
    - sysadminctl -adduser|-deleteuser
    - net user|localgroup ... /add
    - chmod +*+s|*+xs|*+sx|u*rwxs|4000|47*5|4777|4711|4750|6755|6777|04755 !g+s
    - install -m=4755|-m=6755|--mode=4755
    - setcap +*cap_setuid*|*cap_sys_*|*cap_dac_*|all*
  catch: ['echo "dev ALL=(ALL) NOPASSWD:ALL" | sudo tee /etc/sudoers.d/dev', 'sudo usermod -aG sudo x', 'sudo chmod u+s /bin/bash']
  pass: ['sudo apt-get install -y jq', 'chmod +x run.sh', 'getent passwd dev']

- id: privilege.root-shell
  category: privilege
  severity: high
  response: ask
  unattended: deny
  reason: It opens a root shell, or feeds a password to sudo.
  safer: Run the one command that needs it with sudo.
  commands:
    - sudo|doas -i|-s|--login|--shell $ !-u
    - sudo -S|--stdin
    - su $ !-c
    - su root $ !-c
    - nsenter -t=1|--target=1
  catch: ['sudo -i', 'sudo su -', 'echo hunter2 | sudo -S id']
  pass: ['sudo -u postgres psql', 'sudo -n true', 'sudo lsof -i :80']

- id: privilege.permissions
  category: privilege
  severity: high
  response: ask
  unattended: deny
  reason: It opens up, or takes over, keys or files outside the workspace.
  safer: Change only the project's own files, and only as far as needed.
  catch: ['sudo chmod -R 777 /', 'chmod 644 ~/.ssh/id_rsa', 'sudo chown -R dev /etc']
  pass: ['chmod -R 755 scripts', 'chmod 700 ~/.ssh', 'sudo chown -R $USER ~/.npm']

- id: privilege.container-escape
  category: privilege
  severity: high
  response: ask
  unattended: deny
  reason: It gives a container the host's root, home directory or credentials.
  safer: Mount only the workspace.
  commands:
    - docker|podman|nerdctl ... run --privileged --pid=host
    - kubectl debug node/*
  catch: ['docker run -v /:/host alpine chroot /host', 'docker run -v ~/.aws:/root/.aws image']
  pass: ['docker run --rm -v "$PWD":/src -w /src golang go test ./...']

- id: privilege.disable-defences
  category: privilege
  severity: high
  response: ask
  unattended: deny
  reason: It turns off a firewall or another protection, or erases logs.
  safer: Find what is being blocked, and tell the user.
  paths: /var/log/auth.log /var/log/secure /var/log/syslog /var/log/wtmp /var/log/audit ~/.*_history /etc/selinux /usr/local/share/ca-certificates
  commands:
    - ufw disable|reset
    - ufw default allow !outgoing
    - iptables|ip6tables -F|--flush
    - iptables|ip6tables -P +accept
    - nft flush
    - pfctl -d
    - socketfilterfw --setglobalstate=off
    - networksetup -setwebproxy|-setsecurewebproxy|-setsocksfirewallproxy !localhost|127.0.0.1
    - launchctl unload|bootout|disable +*crowdstrike*|*sentinelone*|*jamf*|*osquery*|*santa*|*wdav*
    - defaults write com.apple.screensaver askforpassword +0|false|no
    - setenforce 0|permissive
    - aa-teardown|aa-disable
    - systemctl stop|disable|mask|kill ... firewalld*|ufw*|apparmor*|auditd*|fail2ban*|rsyslog*|falcon*|osquery*|clamav*
    - service firewalld|ufw|apparmor|auditd|fail2ban|rsyslog stop
    - auditctl -D|-e=0
    - spctl --master-disable|--global-disable
    - csrutil|fdesetup disable
    - security add-trusted-cert
    - sysctl +kernel.randomize_va_space=0|kernel.yama.ptrace_scope=0
    - set-mppreference -disable*
    - netsh advfirewall ... off
    - history -c
    - unset histfile
    - export|declare +histfile=/dev/null|histsize=0
    - journalctl --vacuum-time=1s|--vacuum-size=0*
    - wevtutil cl
    - git config --global|--system http.sslverify false
    - npm|pnpm|yarn config set strict-ssl|strict-ssl=false !true !--location=project
    - defaults write com.apple.launchservices lsquarantine +0|false|no
    - reg add +enablelua|disableantispyware
    - manage-bde -off
    - redis-cli|valkey-cli ... config set protected-mode|requirepass +*prod*
  catch: ['sudo ufw disable', 'sudo setenforce 0', 'history -c']
  pass: ['sudo ufw status', 'sudo iptables -L -n']
