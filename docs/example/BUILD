load("//tools:cc.bzl", "COVERAGE_COPTS", "passdiff_library")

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
