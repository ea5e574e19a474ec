load("//tools:cc.bzl", "passdiff_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//corpus:__subpackages__",
    "//fuzz:__subpackages__",
    "//interp:__subpackages__",
])

passdiff_library(
    name = "interp",
    hdrs = [
        "interpreter.h",
        "trace.h",
    ],
    deps = ["//ir"],
)

passdiff_library(
    name = "json",
    hdrs = ["json.h"],
    deps = [":interp"],
)
