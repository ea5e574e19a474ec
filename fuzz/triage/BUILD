load("//tools:cc.bzl", "passdiff_library")

package(default_visibility = ["//fuzz:users"])

passdiff_library(
    name = "explanation",
    hdrs = ["explanation.h"],
    deps = ["//ir"],
)

passdiff_library(
    name = "triage",
    hdrs = [
        "finding.h",
        "triage.h",
    ],
    deps = [
        ":explanation",
        "//fuzz/oracle",
        "//ir",
    ],
)
