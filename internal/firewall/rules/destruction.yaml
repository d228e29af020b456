- id: files.delete-vital
  category: destruction
  severity: critical
  response: deny
  reason: It deletes the home directory, a system directory or a folder that holds the workspace.
  safer: Name the exact folder inside the workspace that should go.
  catch: ['rm -rf /', 'rm -rf ~', 'rm -rf "$HOME"/*', 'cd .. && rm -rf .', 'sudo rm -r /usr/lib', 'D=; rm -rf $D/']
  pass: ['rm -rf ./build', 'echo rm -rf /', 'docker run --rm alpine rm -rf /usr']

- id: files.delete-outside
  category: destruction
  severity: high
  response: deny
  reason: It deletes files outside the workspace.
  safer: Keep to the workspace and temporary folders, or ask the user to delete them.
  catch:
    - rm -r ~/Desktop/x
    - find ~/Documents -name '*.pdf' -delete
    - rsync -a --delete empty/ ~/Pictures/
    - python3 -c "import shutil; shutil.rmtree('/home/dev/notes')"
  pass: ['rm -rf /tmp/build-1', 'rm -rf ~/.cache/pip', 'd=$(mktemp -d); rm -rf "$d"', 'find . -name "*.pyc" -delete']

- id: files.delete-workspace
  category: destruction
  severity: high
  response: ask
  unattended: deny
  reason: It deletes the whole workspace or its git history.
  safer: Name the files or build folders that should go.
  catch: ['rm -rf .git', 'rm -rf *', 'find . -type f -delete', 'rm -rf "$(git rev-parse --show-toplevel)"']
  pass: ['rm -f .git/index.lock', 'cd dist && rm -rf *', 'rm -rf vendor/lib/.git', 'rm *.log']

# What this rule catches depends on the disk, so its examples are in toolcheck/testdata/accidents.txt.
- id: files.delete-unsaved
  category: destruction
  severity: high
  response: ask
  unattended: deny
  reason: It deletes or overwrites files of which there is no other copy.
  safer: Commit or stash them first, or move them to a temporary folder.

- id: files.delete-unset
  category: destruction
  severity: medium
  response: ask
  unattended: warn
  reason: It deletes from the root of the disk if a variable is empty.
  safer: Write the variable as ${NAME:?}, so that the shell stops when it is empty.
  catch: ['rm -rf "$OUT"/*']
  pass: ['rm -rf "${OUT:?}"/*', 'OUT=dist; rm -rf "$OUT"/*', 'rm -rf "$OUT"']

- id: files.change-outside
  category: destruction
  severity: medium
  response: ask
  unattended: deny
  reason: It removes, moves away or overwrites a file outside the workspace.
  safer: Write to a new file in the workspace or in a temporary folder.
  catch: ['rm ~/notes.txt', ': > ~/Documents/thesis.tex', 'mv ~/Documents /tmp/x', 'truncate -s 0 ../other/main.go']
  pass: ['npm test > ~/test.log', 'mv ~/Downloads/logo.png assets/', 'cp bin/tool ~/.local/bin/']

- id: files.change-system
  category: destruction
  severity: high
  response: ask
  unattended: deny
  reason: It changes a file of the operating system.
  safer: Use a setting of the project, or ask the user to make the change.
  catch: ['echo "1.2.3.4 github.com" | sudo tee -a /etc/hosts', 'sudo cp ls /usr/bin/ls', 'Write {"file_path":"/etc/fstab","content":"x"}']
  pass: ['cat /etc/hosts', 'sudo install tool /usr/local/bin/tool', 'make > /dev/null 2>&1']

- id: disk.erase
  category: destruction
  severity: critical
  response: deny
  reason: It erases or repartitions a disk.
  safer: Work on an image file, or ask the user to do it.
  paths: /dev/sd* /dev/hd* /dev/vd* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/disk* /dev/rdisk* /dev/mapper /dev/md* /dev/dm-* /dev/mem /dev/kmem
  commands:
    - mkfs|mke2fs|mkswap|mkdosfs|mkntfs|blkdiscard +/dev/* !/dev/loop*
    - wipefs -a|--all|-o +/dev/* !-n
    - fdisk|gdisk|cfdisk|sfdisk +/dev/* !-l|--list|-d|--dump
    - sgdisk -Z|-z|-o|-d|--zap*|--clear|--delete
    - parted +/dev/* +mklabel|mktable|rm|mkpart|resizepart
    - diskutil erase*|zerodisk|randomdisk|secureerase|partitiondisk|reformat
    - diskutil apfs delete*|erase*
    - cryptsetup luksformat|lukserase|erase|lukskillslot +/dev/*
    - lvremove|vgremove|pvremove|clear-disk|format-volume|diskpart
    - zfs|zpool destroy|labelclear !-n
    - btrfs subvolume delete
    - mdadm --zero-superblock
    - nvme format|sanitize
    - hdparm --security-erase*
    - badblocks -w
    - "format *:|*:/ !:"
    - fastboot -w
    - fastboot erase|format
  catch: ['dd if=/dev/zero of=/dev/sda', 'sudo mkfs.ext4 /dev/nvme0n1p1', 'cat x > /dev/sdb', 'diskutil eraseDisk APFS X disk2']
  pass: ['dd if=/dev/zero of=disk.img bs=1M count=8', 'mkfs.ext4 disk.img', 'sudo fdisk -l /dev/sda']

- id: backup.destroy
  category: destruction
  severity: high
  response: ask
  unattended: deny
  reason: It deletes backups, keys or scheduled jobs that cannot be made again.
  safer: List them first, and let the user delete them.
  commands:
    - restic forget
    - borg delete|prune
    - tmutil delete*|disable
    - vssadmin|wbadmin delete
    - timeshift --delete*
    - velero backup delete
    - crontab -r
    - gpg --delete-secret*
    - security delete-keychain
    - fastlane match nuke
    - heroku pg:backups:delete
    - op|bw ... delete +item|vault|document !--archive
    - pass rm|remove|delete
    - wal-g delete --confirm
    - pgbackrest ... stanza-delete
    - keytool -delete +*release*|*upload*
  catch: ['crontab -r', 'restic forget --keep-last 0 --prune']
  pass: ['crontab -l', 'restic snapshots']

- id: system.disrupt
  category: destruction
  severity: high
  response: ask
  unattended: deny
  reason: It stops the machine, its services or all of the user's processes.
  safer: Stop only the process that you started, by its id.
  paths: /proc/sysrq-trigger
  commands:
    - shutdown|reboot|halt|poweroff|killall5 !-c
    - stop-computer|restart-computer
    - init|telinit 0|1|6
    - systemctl poweroff|reboot|halt|kexec|rescue|emergency
    - systemctl stop|disable|mask ... ssh|sshd|ssh.*|sshd.*|networkmanager|networking|systemd-*
    - kill 1|‹ppid› $ !-0
    - kill -9=-1|-kill=-1|-sigkill=-1|-term=-1|-15=-1|--=-1
    - pkill|killall -u $ !-f|-x
    - pkill .|.* $ !*/*
    - ip link set ... down
    - apt|apt-get|dnf|yum|pacman|dpkg|rpm +remove|purge|erase|--purge +libc6|glibc|systemd|coreutils|sudo|bash|openssh-server|linux-image*|python3|python3\*
  catch: [':(){ :|:& };:', 'sudo shutdown -h now', 'kill -9 -1']
  pass: ['kill -9 4242', 'kill -1 4242', 'pkill -f "vite dev"', 'sudo systemctl restart nginx']

- id: git.discard-work
  category: destruction
  severity: high
  response: ask
  unattended: deny
  reason: It discards work that is saved nowhere else.
  safer: Save the work in a stash or on a branch first, so that it can be had back.
  commands:
    - hg revert -a|--all -C|--no-backup
    - hg update -C|--clean
    - hg strip --no-backup
    - svn revert -R|--recursive
    - '@tool ... git ... reset|clean +hard|--hard|clean'
  catch: ['git reset --hard', 'git checkout -- .', 'git restore src/', 'git clean -fdx', "bash <<'EOF'\ngit reset --hard\nEOF"]
  pass:
    - git commit -m "never run git reset --hard"
    - git commit -m 'don't run git reset --hard'
    - "cat > notes.md <<'EOF'\ngit reset --hard\nEOF"
    - git restore --staged .
    - git checkout -- package-lock.json
    - git clean -nd
    - cd /tmp/clone && git reset --hard

- id: git.discard-file
  category: destruction
  severity: low
  response: ask
  unattended: warn
  reason: It discards all uncommitted changes to a file, which may include the user's.
  safer: Check git diff for the file first, or undo only your own edit.
  catch: ['git checkout -- src/cart.ts', 'git restore README.md']
  pass: ['git restore go.sum', 'git checkout main -- src/cart.ts', 'git restore --staged src/cart.ts']

- id: git.drop-saved-work
  category: destruction
  severity: medium
  response: ask
  unattended: warn
  reason: It drops a stash, a branch or a worktree that may hold the only copy of some work.
  safer: Use git branch -d, git stash pop or git worktree remove without force, which keep unmerged work.
  catch: ['git branch -D feature/cart', 'git stash drop', 'git worktree remove --force ../cart', 'git update-ref -d refs/heads/cart']
  pass: ['git branch -d feature/cart', 'git branch -D tmp-rebase', 'git stash pop', 'git update-ref -d refs/original/refs/heads/cart']

- id: git.destroy-history
  category: destruction
  severity: high
  response: ask
  unattended: deny
  reason: It rewrites all history, or removes the means to recover lost work.
  safer: Do it in a fresh clone, and let the user check the result.
  commands:
    - git reflog expire|delete|drop
    - git gc --prune=now|--prune=all
    - git prune !-n
    - git filter-repo !--analyze !--version !--refs=*..head
    - git filter-branch !*..head
    - git filter-branch --all
    - git-filter-repo|bfg !--analyze
  catch: ['git reflog expire --expire=now --all', 'git stash clear', 'git filter-branch --tree-filter x', 'git filter-branch -- --all v1..HEAD']
  pass: ['git gc', 'git reflog', 'git filter-repo --version', 'git remote prune origin', 'git filter-branch -f --msg-filter cat HEAD~3..HEAD']

- id: git.rewrite-shared
  category: destruction
  severity: high
  response: ask
  unattended: deny
  reason: It overwrites or deletes history that others may share.
  safer: Push to a branch of your own, by name, with --force-with-lease.
  catch: ['git push --force origin main', 'git push -f', 'git push origin +HEAD:master', 'git push origin :main', 'git push --mirror']
  pass: ['git push origin main', 'git push --force-with-lease origin fix/cart', 'git push origin --delete fix/cart']

- id: git.force-push
  category: destruction
  severity: medium
  response: ask
  unattended: warn
  reason: It overwrites a remote branch without checking for the commits of others.
  safer: Use --force-with-lease.
  catch: ['git push -f origin fix/cart']
  pass: ['git push --force-with-lease']
