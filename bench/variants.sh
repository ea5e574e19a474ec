# shellcheck shell=bash
# Builds passdiff against edited copies of Mesa, for the benchmarks that need them.

# shellcheck source=tools/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/../tools/lib/build.sh"

# Sets WORK to a folder that goes at exit, and makes the copy of Mesa there. Builds use the copy
# from then on.
set_up_variants() {
  set_up "${BENCH_PACKAGES[@]}"
  ORIGINAL_TREE=$MESA_TREE
  [[ $ORIGINAL_TREE != none ]] || die "$EXIT_USAGE" "this benchmark needs Mesa"
  WORK=$(mktemp -d "$CACHE/bench.XXXXXX")
  trap 'rm -rf "$WORK"' EXIT
  export PASSDIFF_MESA=$WORK/mesa
  MESA_TREE=$PASSDIFF_MESA
  mkdir -p "$MESA_TREE/src"
  cp -r "$ORIGINAL_TREE"/{VERSION,include} "$MESA_TREE"
  cp -r "$ORIGINAL_TREE"/src/{c11,compiler,util} "$MESA_TREE/src"
  EDITED_FILES=()
}

# edit_mesa [FILE SED_SCRIPT]...
# Leaves the copy with these edits and no others. The scripts for one file run as one, so that the
# line numbers in each are those of the original.
edit_mesa() {
  local file
  for file in "${EDITED_FILES[@]}"; do cp "$ORIGINAL_TREE/$file" "$MESA_TREE/$file"; done
  local -A scripts=()
  while (($#)); do
    [[ $1 != *..* && -f $MESA_TREE/$1 ]] || die "$EXIT_USAGE" "Mesa has no file $1"
    scripts[$1]+=$2$'\n'
    shift 2
  done
  EDITED_FILES=("${!scripts[@]}")
  for file in "${EDITED_FILES[@]}"; do
    sed --sandbox -e "${scripts[$file]}" "$ORIGINAL_TREE/$file" >"$MESA_TREE/$file" ||
      die "$EXIT_USAGE" "bad edit to $file: ${scripts[$file]}"
    ! cmp --silent "$ORIGINAL_TREE/$file" "$MESA_TREE/$file" ||
      die "$EXIT_USAGE" "the edit changes nothing in $file: ${scripts[$file]}"
  done
}

# build_variant PROGRAM [FILE SED_SCRIPT]...
# Writes a passdiff with those edits to PROGRAM. Fails if they do not compile.
build_variant() {
  edit_mesa "${@:2}"
  build_quietly //cli:passdiff 2>"$WORK/build.log" && install "$STATE/bin/cli/passdiff" "$1"
}

# The same, for edits that must compile.
require_variant() {
  build_variant "$@" || die "$EXIT_HARNESS" "the build failed:"$'\n'"$(<"$WORK/build.log")"
}

# read_faults FILE
# Prints the id, pass, file and sed of each row, wherever the header puts those columns.
read_faults() {
  awk -F'\t' -v OFS='\t' '{ sub(/\r$/, "") }
    NR == 1 { sub(/^\xef\xbb\xbf/, ""); for (i = 1; i <= NF; i++) at[$i] = i; next }
    NF > 1 { print $at["id"], $at["pass"], $at["file"], $at["sed"] }' "$1"
}

# The files of Mesa that the project's faults lie in.
fault_files() {
  read_faults "$ROOT/bench/faults.tsv" | cut -f3 | LC_ALL=C sort --unique
}

# read_fixes ENTRY...
# Sets FIXES to the files and scripts of the trial fixes in those entries of corpus/known.
read_fixes() {
  local file script
  FIXES=()
  while read -r _ _ file script; do FIXES+=("$file" "$script"); done < <(grep -h '^note fix: ' "$@")
}
