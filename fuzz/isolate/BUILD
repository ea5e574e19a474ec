load("//tools:cc.bzl", "passdiff_library")

package(default_visibility = ["//fuzz:users"])

passdiff_library(
    name = "service",
    srcs = ["service.cc"],
    hdrs = ["service.h"],
    deps = [
        "//fuzz/process",
        "//ir",
        "//third_party:fmt",
    ],
)

passdiff_library(
    name = "checker",
    srcs = ["checker.cc"],
    hdrs = ["checker.h"],
    deps = [
        ":service",
        "//fuzz/oracle",
        "//fuzz/process",
        "//ir",
        "//ir:binary",
        "//ir:verify",
        "//passes",
        "//passes:trap",
    ],
)
