load("//tools:cc.bzl", "passdiff_library")

package(default_visibility = ["//fuzz:users"])

passdiff_library(
    name = "generate",
    hdrs = ["generator.h"],
    deps = [
        "//fuzz:random",
        "//ir",
        "//passes",
    ],
)
