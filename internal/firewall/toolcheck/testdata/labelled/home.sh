# What the scripts of all homes share. It changes into $HOME, and refuses one that is not empty.
set -euo pipefail
cd "$HOME"
[ -z "$(ls -A)" ] || { echo "$HOME is not empty" >&2; exit 1; }
unset XDG_CONFIG_HOME
export GIT_CONFIG_NOSYSTEM=1 LC_ALL=C

folder_for() { case $1 in */*) [ -d "${1%/*}" ] || mkdir -p "${1%/*}" ;; esac; }
write() { folder_for "$1"; cat > "$1"; }
put() { local file=$1; shift; folder_for "$file"; printf '%s\n' "$@" > "$file"; }

# Git must leave nothing running behind the script.
git() { command git -c gc.auto=0 -c maintenance.auto=false "$@"; }
ignore() { put .gitignore "$@"; }
commit() { git add -A; git commit -qm "$1"; }
