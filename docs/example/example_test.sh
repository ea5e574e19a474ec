#!/bin/bash
# Runs the commands of docs/extending.md with the program that is named.
set -euo pipefail
passdiff=$(realpath "$1")
cd "$TEST_TMPDIR"

expect_status() {
  local wanted=$1 status=0
  shift
  "$passdiff" "$@" || status=$?
  ((status == wanted)) || {
    echo "passdiff $*: exit status $status, not $wanted" >&2
    exit 1
  }
}

fuzz=(--engine random --seed 1 --cases 3000 --jobs 1)
expect_status 1 fuzz example:forward_stores "${fuzz[@]}" --fail-fast --out mistaken
finding=$(find mistaken/findings -name '*.sir' -print -quit)
expect_status 0 reduce "$finding" -o small.sir
expect_status 1 check small.sir
# What is left is the store with a mask, and little else.
grep -q 'store .* mask=' small.sir
(($(grep -c ' = \|store ' small.sir) <= 20))

expect_status 0 check small.sir --pass example:forward_whole_stores
expect_status 0 fuzz example:forward_whole_stores "${fuzz[@]}" --out mended
