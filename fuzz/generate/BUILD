load("//tools:cc.bzl", "passdiff_library")

package(default_visibility = ["//fuzz:users"])

passdiff_library(
    name = "generate",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = [
            "*_test.cc",
            "generator.h",
        ],
    ),
    hdrs = ["generator.h"],
    deps = [
        "//fuzz:random",
        "//ir",
        "//passes",
    ],
)
