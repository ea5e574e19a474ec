# shellcheck shell=bash
# The Debian packages that the project needs, and how the missing ones get installed.

# Linked into passdiff, so tools/package ships their licence notices.
LIBRARY_PACKAGES=(
  glslang-dev libabsl-dev libclang-rt-19-dev libcli11-dev libfmt-dev libxxhash-dev
  nlohmann-json3-dev spirv-headers spirv-tools
)

RUN_PACKAGES=(
  "${LIBRARY_PACKAGES[@]}"
  afl++ clang-19 glslang-tools lld-19 llvm-19 python3-mako python3-yaml xz-utils
)
command -v bazel >/dev/null || RUN_PACKAGES+=(bazel-bootstrap)

TEST_PACKAGES=(
  "${RUN_PACKAGES[@]}"
  libgtest-dev libvulkan-dev mesa-vulkan-drivers
)

# shellcheck disable=SC2034  # .ci/run reads it, for //cli/tests:report_test.
REPORT_TEST_PACKAGES=(chromium chromium-sandbox cmark-gfm libxml2-utils)

# shellcheck disable=SC2034  # The scripts in bench read it.
BENCH_PACKAGES=("${TEST_PACKAGES[@]}" jq)

# shellcheck disable=SC2034  # tools/lint reads it.
LINT_PACKAGES=("${TEST_PACKAGES[@]}" clang-format-19 clang-tidy-19 git jq shellcheck)

# install_packages PACKAGE...
# Needs root only if one is missing. Without apt, the packages are the user's to provide.
install_packages() {
  command -v apt-get >/dev/null || return 0
  local installed package missing=() as_root=()
  installed=$(dpkg-query --show --showformat '${db:Status-Status}:${Package} ' "$@" 2>/dev/null) ||
    true
  for package; do
    [[ " $installed" == *" installed:$package "* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  say "installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive
    apt-get -qq -o DPkg::Lock::Timeout=600)
  # One unreachable source fails the update, yet the install may not need it.
  "${apt[@]}" update >&2 </dev/null || true
  "${apt[@]}" install --no-install-recommends "${missing[@]}" >&2 </dev/null ||
    die "$EXIT_HARNESS" "cannot install packages; as root, run: apt-get install ${missing[*]}"
}
