load("//tools:cc.bzl", "passdiff_library", "passdiff_test")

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

passdiff_test(
    name = "oracle_test",
    size = "small",
    srcs = ["oracle_test.cc"],
    deps = [
        ":oracle",
        "//passes:ir_compiler",
    ],
)

passdiff_test(
    name = "arithmetic_test",
    size = "small",
    srcs = ["arithmetic_test.cc"],
    target_compatible_with = ["@mesa//config:present"],
    deps = [
        "//fuzz:random",
        "//interp",
        "//ir",
        "//ir:verify",
        "//passes/mesa:evaluate",
    ],
)
