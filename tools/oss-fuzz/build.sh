#!/bin/bash
# Builds a fuzz target for each compiler into $OUT. Run it in the checkout, with OSS-Fuzz's $CC,
# $CXXFLAGS and $LIB_FUZZING_ENGINE.

# shellcheck source=tools/lib/build.sh
source tools/lib/build.sh
set_up "${RUN_PACKAGES[@]}" zip
WORK=${WORK:-$STATE/oss-fuzz}

# The compiler is not the one that the project is kept free of warnings for. Bazel links with $CC.
options=("--repo_env=CC=$CC" --platform_suffix=oss-fuzz --copt=-w
  --linkopt=-fsanitize-link-c++-runtime)
for flag in $CXXFLAGS; do
  case $flag in
    # The passes alone carry coverage, and the system's libraries are built for libstdc++.
    -fsanitize=fuzzer-no-link | -stdlib=*) ;;
    -fsanitize=*) options+=("--copt=$flag" --copt=-fno-sanitize-ignorelist "--linkopt=$flag") ;;
    *) options+=("--copt=$flag") ;;
  esac
done
for flag in $LIB_FUZZING_ENGINE; do options+=("--linkopt=$flag"); done
# shellcheck disable=SC2016  # The loader expands it.
build_quietly "${options[@]}" '--linkopt=-Wl,-rpath,$ORIGIN' //fuzz/engines:bare_target ||
  die "$EXIT_HARNESS" "the build failed"
target=$STATE/bin/fuzz/engines/bare_target
install -m 644 "$(ldd "$target" | awk '/libfmt/ { print $3 }')" "$OUT"

compilers=(builtin)
[[ $MESA_TREE == none ]] || compilers+=(mesa spirv)
for compiler in "${compilers[@]}"; do
  name=$OUT/${compiler}_fuzzer
  install "$target" "$name"
  printf '[libfuzzer]\nmax_len = 100000\ndetect_leaks = 0\n' >"$name.options"

  # The target makes its own seeds, and keeps only cases that pass. A bug may end it early.
  seeds=$WORK/${compiler}_seeds
  rm -rf "$seeds" "${name}_seed_corpus.zip"
  mkdir -p "$seeds"
  "$name" -seed=1 -runs=3000 -max_len=100000 -detect_leaks=0 "-artifact_prefix=$WORK/" "$seeds" \
    &>"$seeds.log" || true
  zip -qrj "${name}_seed_corpus.zip" "$seeds" || die "$EXIT_HARNESS" "$(<"$seeds.log")"
done
