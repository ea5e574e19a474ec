"""The C++ rules of the project: Bazel's own, with warnings that apply to our source alone."""

_WARNINGS = [
    "-Wall",
    "-Wextra",
    "-Werror",
    "-Wno-missing-designated-field-initializers",
]

# Goes on the passes under test and nothing else, so that the engines chase only their coverage.
COVERAGE_COPTS = ["-fsanitize-coverage=inline-8bit-counters,pc-table"]

def passdiff_library(name, copts = [], **kwargs):
    native.cc_library(name = name, copts = _WARNINGS + copts, **kwargs)

def passdiff_binary(name, copts = [], deps = [], **kwargs):
    native.cc_binary(
        name = name,
        copts = _WARNINGS + copts,
        deps = deps + ["//third_party:coverage_hooks"],
        **kwargs
    )

def passdiff_test(name, copts = [], deps = [], **kwargs):
    native.cc_test(
        name = name,
        copts = _WARNINGS + copts,
        deps = deps + ["//third_party:coverage_hooks", "//third_party:gtest_main"],
        **kwargs
    )
