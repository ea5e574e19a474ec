# shellcheck shell=bash
# What every script starts from: strict mode, the checkout, the cache folder, and messages.

set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/passdiff
# shellcheck disable=SC2034  # The scripts that source this file read these.
readonly ROOT CACHE EXIT_USAGE=2 EXIT_HARNESS=3

# Standard output belongs to the program, so scripts speak on standard error.
say() {
  printf 'passdiff: %s\n' "$*" >&2
}

# die STATUS MESSAGE
die() {
  say "${@:2}"
  exit "$1"
}
