load("//tools:cc.bzl", "passdiff_library")

package(default_visibility = ["//fuzz:users"])

passdiff_library(
    name = "oracle",
    srcs = [
        "oracle.cc",
        "result.cc",
    ],
    hdrs = [
        "oracle.h",
        "result.h",
    ],
    deps = [
        "//interp",
        "//ir",
        "//ir:text",
        "//ir:verify",
        "//passes",
        "//passes:compiler",
    ],
)
