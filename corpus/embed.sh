#!/usr/bin/env bash
# Prints the C++ definition of KnownFiles() for the files that are named.
set -euo pipefail

literal() { printf '"%s"' "$(od -An -v -tx1 | tr -d '\n' | sed 's/ /\\x/g')"; }

echo '#include "corpus/known_files.h"'
echo 'std::vector<passdiff::corpus::File> passdiff::corpus::KnownFiles() { return {'
for file in "$@"; do
  echo "{$(printf %s "$file" | literal), $(literal <"$file")},"
done
echo '}; }'
