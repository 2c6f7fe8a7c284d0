#!/usr/bin/env bash
# Runs the README's commands on the newest commit, as a user with sudo in a minimal Debian.
# Usage: fresh_root.sh BUILD 12|13
#
# GANGWAY_FRESH_ROOT names a folder to keep the roots in, so that the next run installs nothing
# and builds only what has changed.
set -euo pipefail

source=$(realpath "$(dirname "$0")/../..")
declare -A suites=([12]=bookworm [13]=trixie)
suite=${suites[$2]}
root=$(realpath -m "${GANGWAY_FRESH_ROOT:-$1/fresh-root}/$2")
checkout=/home/user/gangway

in_root() { env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin chroot "$root" "$@"; }

bootstrap() {
  local mirror
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
  mkdir -p "$root"
  debootstrap --variant=minbase --include=sudo "$suite" "$root" "$mirror"
  apt-config dump | sed -En '/^Acquire::(https?::|Check-)/p' > "$root/etc/apt/apt.conf.d/host"
  in_root useradd --create-home user
  echo 'user ALL=(ALL) NOPASSWD: ALL' > "$root/etc/sudoers.d/user"
  cp /etc/hosts "$root/etc/hosts"
  mkdir "$root$checkout"
}

# The index lets git leave unchanged files, and so their times, alone.
check_out() {
  local git=(env GIT_INDEX_FILE="$root/index" git -C "$source" --work-tree="$root$checkout")
  "${git[@]}" update-index -q --refresh
  "${git[@]}" read-tree --reset -u HEAD
  in_root chown -R user: "$checkout"
}

run_commands() {
  [[ -d $root$checkout ]] || bootstrap
  check_out
  mount -t proc proc "$root/proc"
  mount -t sysfs -o ro sysfs "$root/sys"
  mount -t devpts -o newinstance,ptmxmode=666 devpts "$root/dev/pts"
  mount -t tmpfs tmpfs "$root/dev/shm"
  # The README's commands come first, so that no other has installed anything for them.
  in_root su --login user --command "set -ex; cd $checkout
    $(awk '/^```/ { inside = /sh$/; next } inside' "$root$checkout/README.md")
    ./dev build
    ./dev package
    git init -q  # The linter asks git for the list of files.
    ./dev lint dev base/text.cc runtime/diagnostics/reports/page tools/lint"
}

if [[ ${3:-} == --in-namespace ]]; then
  run_commands
elif ((EUID != 0)); then
  echo "Skipped: only root can bootstrap a system."
  exit 77
else
  # Every mount and process ends with the namespace, before anything is deleted.
  [[ -n ${GANGWAY_FRESH_ROOT:-} ]] || trap 'rm -rf --one-file-system "$root"' EXIT
  unshare --mount --pid --fork --kill-child "$0" "$1" "$2" --in-namespace
fi
