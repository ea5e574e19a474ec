load("//tools:cc.bzl", "passdiff_library")

package(default_visibility = ["//fuzz:users"])

passdiff_library(
    name = "oracle",
    hdrs = [
        "oracle.h",
        "result.h",
    ],
    deps = [
        "//interp",
        "//ir",
        "//passes",
        "//passes:compiler",
    ],
)
