load("//tools:cc.bzl", "passdiff_library", "passdiff_test")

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

passdiff_test(
    name = "generator_test",
    size = "small",
    srcs = ["generator_test.cc"],
    deps = [
        ":generate",
        "//fuzz/oracle",
        "//interp:json",
        "//ir:text",
        "//ir:verify",
    ],
)
