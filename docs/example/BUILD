load("//tools:cc.bzl", "COVERAGE_COPTS", "passdiff_binary", "passdiff_library")

package(default_visibility = ["//visibility:public"])

passdiff_library(
    name = "forward_stores",
    srcs = ["forward_stores.cc"],
    hdrs = ["forward_stores.h"],
    copts = COVERAGE_COPTS,
    deps = ["//ir"],
)

passdiff_library(
    name = "compiler",
    srcs = ["compiler.cc"],
    hdrs = ["compiler.h"],
    deps = [
        ":forward_stores",
        "//passes:compiler",
        "//passes:ir_compiler",
    ],
)

passdiff_binary(
    name = "passdiff",
    srcs = ["main.cc"],
    deps = [
        ":compiler",
        "//cli:program",
        "//passes",
    ],
)

sh_test(
    name = "example_test",
    size = "small",
    srcs = ["example_test.sh"],
    args = ["$(location :passdiff)"],
    data = [":passdiff"],
)
