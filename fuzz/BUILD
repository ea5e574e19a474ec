load("//tools:cc.bzl", "passdiff_library")

package(default_visibility = [":users"])

package_group(
    name = "users",
    packages = [
        "//bench/...",
        "//cli/...",
        "//corpus/...",
        "//docs/...",
        "//fuzz/...",
    ],
)

passdiff_library(
    name = "random",
    hdrs = ["random.h"],
    deps = ["//ir"],
)
