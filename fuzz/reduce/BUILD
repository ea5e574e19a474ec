load("//tools:cc.bzl", "passdiff_library")

package(default_visibility = ["//fuzz:users"])

# The means to edit a case.
passdiff_library(
    name = "draft",
    srcs = [
        "draft.cc",
        "patch.cc",
        "sweep.cc",
        "type_change.cc",
        "values.cc",
    ],
    hdrs = [
        "constructs.h",
        "draft.h",
        "patch.h",
        "strides.h",
        "sweep.h",
        "type_change.h",
        "values.h",
    ],
    deps = [
        "//fuzz/isolate:checker",
        "//interp",
        "//ir",
    ],
)

passdiff_library(
    name = "reduce",
    srcs = [
        "accesses.cc",
        "aggregates.cc",
        "branches.cc",
        "cost.cc",
        "cost.h",
        "detach.cc",
        "detach.h",
        "functions.cc",
        "inputs.cc",
        "instructions.cc",
        "interface.cc",
        "leaves.cc",
        "loops.cc",
        "numbers.cc",
        "pipeline.cc",
        "reducer.cc",
        "reductions.cc",
        "reductions.h",
        "unused.cc",
        "variables.cc",
    ],
    hdrs = ["reducer.h"],
    deps = [
        ":draft",
        "//fuzz/isolate:checker",
        "//ir",
        "//ir:binary",
        "//ir:verify",
        "//passes",
    ],
)
