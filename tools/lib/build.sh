# shellcheck shell=bash
# Setting up and calling Bazel, for the launcher and the scripts that build.

# shellcheck source=tools/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
# shellcheck source=tools/lib/packages.sh
source "$ROOT/tools/lib/packages.sh"

# Holds this checkout's links to Bazel's outputs, so that the checkout itself may be read-only.
STATE=$CACHE/checkouts/$(sha256sum <<<"$ROOT" | cut -c-16)
readonly STATE

# Refuses a bad variable before anything is installed, and makes the paths absolute.
read_environment() {
  case ${PASSDIFF_SANITIZE:-0} in
    0) BAZEL_FLAGS=() ;;
    1) BAZEL_FLAGS=(--config=sanitize) ;;
    *) die "$EXIT_USAGE" "PASSDIFF_SANITIZE must be 0 or 1, not '$PASSDIFF_SANITIZE'" ;;
  esac
  if [[ ${PASSDIFF_SPIRV_TOOLS:-} ]]; then
    [[ -f $PASSDIFF_SPIRV_TOOLS/include/spirv-tools/optimizer.hpp ]] || die "$EXIT_USAGE" \
      "PASSDIFF_SPIRV_TOOLS=$PASSDIFF_SPIRV_TOOLS has no include/spirv-tools/optimizer.hpp"
    PASSDIFF_SPIRV_TOOLS=$(realpath -- "$PASSDIFF_SPIRV_TOOLS")
  fi
  [[ ${PASSDIFF_MESA:-none} != none ]] || return 0
  local file major
  for file in src/compiler/nir/nir.h VERSION; do
    [[ -f $PASSDIFF_MESA/$file ]] ||
      die "$EXIT_USAGE" "PASSDIFF_MESA=$PASSDIFF_MESA is not a Mesa tree: it has no $file"
  done
  major=$(cut -d. -f1 "$PASSDIFF_MESA/VERSION")
  [[ $major =~ ^[0-9]+$ && $major -ge 25 ]] || die "$EXIT_USAGE" \
    "PASSDIFF_MESA=$PASSDIFF_MESA is Mesa $(<"$PASSDIFF_MESA/VERSION"); 25.0 or later is needed"
  PASSDIFF_MESA=$(realpath -- "$PASSDIFF_MESA")
}

add_flags_for_bazel_version() {
  local version
  version=$(cd "$ROOT" && bazel --version) ||
    die "$EXIT_HARNESS" "Bazel does not run; see docs/building.md"
  case $version in
    "bazel 7."*) BAZEL_FLAGS+=(--noenable_bzlmod) ;;
    "bazel "[89].* | "bazel "[1-9][0-9].*)
      die "$EXIT_HARNESS" "$version is too new: put Bazel 4 to 7 first on PATH" ;;
  esac
}

# Bazel refuses a workspace with a space in its path, so such a checkout is built through links.
choose_workspace() {
  WORKSPACE=$ROOT
  [[ $ROOT == *" "* ]] || return 0
  WORKSPACE=$STATE/links/source
  mkdir -p "$WORKSPACE"
  find "$WORKSPACE" -maxdepth 1 -xtype l -delete
  ln --symbolic --force --target-directory "$WORKSPACE" "$ROOT"/* "$ROOT/.bazelrc"
}

# set_up PACKAGE...
# Provides all that a build needs, sets MESA_TREE, and takes the checkout's lock. Builds against
# different Mesa trees share output files, so a script holds the lock for as long as it reads them.
set_up() {
  read_environment
  install_packages "$@"
  add_flags_for_bazel_version
  MESA_TREE=${PASSDIFF_MESA:-$("$ROOT/tools/mesa-source")}
  mkdir -p "$STATE"
  exec 9>"$STATE/lock"
  flock --nonblock 9 || {
    say "waiting for another build in $ROOT"
    flock 9
  }
  choose_workspace
}

release_lock() {
  exec 9>&-
}

# run_bazel COMMAND ARGUMENT...
# Bazel's server outlives the script, so it must not inherit the lock.
run_bazel() {
  (cd "$WORKSPACE" && exec bazel "$1" "${BAZEL_FLAGS[@]}" "${@:2}" </dev/null 9>&-)
}

# Passes on Bazel's errors, and a line of progress now and then if the build takes a while.
filter_build_output() {
  local line next_report=$((SECONDS + 3))
  while IFS= read -r line; do
    case $line in
      INFO:* | Loading:* | Analyzing:* | "Computing main repo"* | "    currently loading"*) ;;
      "["[0-9]*)
        ((SECONDS >= next_report)) || continue
        say "building $line"
        next_report=$((SECONDS + 5))
        ;;
      *) printf '%s\n' "$line" >&2 ;;
    esac
  done
}

# build_quietly ARGUMENT...
# The outputs are then under $STATE/bin.
build_quietly() {
  run_bazel build "--symlink_prefix=$STATE/" --show_result=0 --curses=no "$@" 2>&1 |
    filter_build_output
}

# Builds the program and sets PROGRAM to its path, or exits: a failed build leaves the old binary.
build_program() {
  build_quietly //cli:passdiff ||
    die "$EXIT_HARNESS" "the build failed (Mesa: $MESA_TREE); the errors are above"
  # shellcheck disable=SC2034  # The caller reads it.
  PROGRAM=$STATE/bin/cli/passdiff
}
