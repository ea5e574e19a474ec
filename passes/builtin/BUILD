load("//tools:cc.bzl", "COVERAGE_COPTS", "passdiff_library")

package(default_visibility = ["//passes:__pkg__"])

# The passes, with the analyses and edits that they share.
passdiff_library(
    name = "passes",
    srcs = glob(
        [
            "*.cc",
            "analysis/*.cc",
            "edit/*.cc",
        ],
        exclude = ["compiler.cc"],
    ),
    hdrs = [
        "common.h",
        "passes.h",
    ] + glob([
        "analysis/*.h",
        "edit/*.h",
    ]),
    copts = COVERAGE_COPTS,
    deps = [
        "//ir",
        "//passes:conditions",
    ],
)

passdiff_library(
    name = "builtin",
    srcs = ["compiler.cc"],
    hdrs = ["compiler.h"],
    deps = [
        ":passes",
        "//passes:compiler",
        "//passes:conditions",
        "//passes:ir_compiler",
    ],
)
