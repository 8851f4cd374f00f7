# shellcheck shell=bash
# What the scripts share: installing the packages that are missing, and building. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# list_packages SECTION...: those that these sections of packages.txt list.
list_packages() {
  awk -v sections=" $* " '
    /^\[/ { chosen = index(sections, " " substr($1, 2, length($1) - 2) " "); next }
    chosen && /^[a-z]/ { print $1 }' "$root/scripts/packages.txt" | sort -u
}

# install_packages SECTION...
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian: install the equivalents of scripts/packages.txt yourself." >&2
    return
  fi
  local wanted installed missing as_root=()
  wanted=$(list_packages "$@")
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' |
    awk '$1 == "installed" { print $2 }' | sort -u)
  mapfile -t missing < <(comm -23 <(echo "$wanted") <(echo "$installed"))
  ((${#missing[@]})) || return 0

  echo "Installing missing packages: ${missing[*]}" >&2
  if ((EUID != 0)); then
    command -v sudo >/dev/null || {
      echo "That needs root or sudo. Ask for: apt-get install ${missing[*]}" >&2
      return 1
    }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# build FOLDER [TARGET...]: quiet when there is nothing to do. Standard output stays the caller's.
build() {
  local folder=$1
  shift
  [[ -f $folder/build.ninja ]] || meson setup "$folder" "$root" >&2 </dev/null
  if [[ $(ninja -C "$folder" -n "$@" 2>&1) != *"no work to do"* ]]; then
    ninja -C "$folder" "$@" >&2 </dev/null
  fi
}
