load("//tools:cc.bzl", "passdiff_library")

package(default_visibility = ["//fuzz:users"])

passdiff_library(
    name = "mutate",
    hdrs = ["mutator.h"],
    deps = [
        "//ir",
        "//passes",
    ],
)
