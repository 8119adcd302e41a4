# shellcheck shell=bash
# Sourced by the launchers. Installing has to be shell: a fresh Debian has no Python yet.
set -euo pipefail
scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

say() { echo "gray: $*" >&2; }
have() { command -v "$1" >/dev/null; }

# Prints the Debian packages that the given jobs need and this machine lacks.
missing_packages() {
  local job packages package
  while read -r job packages; do
    [[ " $* " == *" $job "* ]] || continue
    for package in $packages; do
      dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
        echo "$package"
    done
  done <"$scripts/packages.txt"
}

can_use_apt() {
  have apt-get || return 1
  ((EUID == 0)) || { have sudo && { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; }; }
}

install_with_apt() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  say "installing with apt-get: $*"
  "${as_root[@]}" apt-get update -qq >&2 &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "$@" >&2
}

# Sets `python` to an interpreter that has the libraries. The first on PATH often has not.
find_python() {
  local probe='import sys, importlib.util as u
sys.exit(sys.version_info < (3, 11) or not all(map(u.find_spec, sys.argv[1:])))'
  for python in /usr/bin/python3 $(type -ap python3); do
    "$python" -c "$probe" jinja2 matplotlib numpy scipy 2>/dev/null && return
  done
  return 1
}

# set_up JOB...: installs what the jobs in packages.txt need, and sets `python`.
set_up() {
  local missing
  [[ $* == python ]] && find_python && return
  mapfile -t missing < <(missing_packages "$@")
  if ((${#missing[@]})) && can_use_apt; then
    install_with_apt "${missing[@]}" || { say "apt-get failed"; exit 2; }
  fi
  find_python || { say "cannot use apt here. Please install: ${missing[*]}"; exit 2; }
}

# launch "JOB..." MODULE [ARGUMENT...]: sets up, then becomes the Python module.
launch() {
  local jobs missing argument
  read -ra jobs <<<"$1"
  shift
  for argument; do
    [[ $argument == --no-install ]] || continue
    missing=$(missing_packages "${jobs[@]}" | xargs)
    [[ -z $missing ]] || { say "missing, and not installed because of --no-install: $missing"; exit 2; }
  done
  set_up "${jobs[@]}"
  PYTHONPATH=$scripts${PYTHONPATH:+:$PYTHONPATH} exec "$python" -P -m "$@"
}
