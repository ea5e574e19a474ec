load("//tools:cc.bzl", "passdiff_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//corpus:__subpackages__",
    "//docs:__subpackages__",
    "//fuzz:__subpackages__",
    "//passes:__subpackages__",
])

# What a compiler implements.
passdiff_library(
    name = "compiler",
    hdrs = [
        "compiler.h",
        "feature.h",
        "pass.h",
    ],
    deps = ["//ir"],
)

passdiff_library(
    name = "trap",
    hdrs = ["trap.h"],
    deps = [":compiler"],
)

# For compilers whose passes work on our own IR.
passdiff_library(
    name = "ir_compiler",
    srcs = ["ir_compiler.cc"],
    hdrs = ["ir_compiler.h"],
    deps = [
        ":compiler",
        ":trap",
        "//ir",
        "//ir:text",
    ],
)

# Every compiler of this build, by name.
passdiff_library(
    name = "passes",
    srcs = [
        "linked_compilers.cc",
        "linked_compilers.h",
        "pipeline.cc",
        "registry.cc",
    ],
    hdrs = [
        "pipeline.h",
        "registry.h",
    ],
    deps = [
        ":compiler",
        "//ir",
        "//ir:text",
        "//third_party:fmt",
    ],
)
