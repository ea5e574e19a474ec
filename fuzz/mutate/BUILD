load("//tools:cc.bzl", "passdiff_library", "passdiff_test")

package(default_visibility = ["//fuzz:users"])

passdiff_library(
    name = "mutate",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = [
            "*_test.cc",
            "mutator.h",
        ],
    ),
    hdrs = ["mutator.h"],
    deps = [
        "//fuzz:random",
        "//fuzz/generate",
        "//ir",
        "//ir:verify",
        "//passes",
    ],
)

passdiff_test(
    name = "mutator_test",
    size = "small",
    srcs = ["mutator_test.cc"],
    deps = [
        ":mutate",
        "//fuzz/generate",
        "//fuzz/oracle",
        "//ir:binary",
        "//ir:text",
        "//ir:verify",
    ],
)
