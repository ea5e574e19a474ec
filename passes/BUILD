load("//tools:cc.bzl", "passdiff_library", "passdiff_test")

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
    name = "conditions",
    srcs = [
        "conditions.cc",
        "uniforms.cc",
    ],
    hdrs = [
        "conditions.h",
        "uniforms.h",
    ],
    deps = ["//ir"],
)

passdiff_library(
    name = "trap",
    srcs = [
        "sanitizers.cc",
        "stack.cc",
        "trap.cc",
    ],
    hdrs = [
        "sanitizers.h",
        "stack.h",
        "trap.h",
    ],
    # These go to sanitizers.cc. A build without ASan has no calls to them.
    linkopts = ["-Wl,--wrap=__asan_" + name for name in ["memcpy", "memset"] + [
        "report_%s%d" % (access, size)
        for access in ["load", "store"]
        for size in [1, 2, 4, 8, 16]
    ]],
    deps = [
        ":compiler",
        "//third_party:absl",
        "//third_party:fmt",
    ],
)

passdiff_test(
    name = "trap_test",
    size = "small",
    srcs = ["trap_test.cc"],
    deps = [":trap"],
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
    local_defines = select({
        "//third_party:with_mesa": ["PASSDIFF_WITH_MESA"],
        "//conditions:default": [],
    }),
    deps = [
        ":compiler",
        "//ir",
        "//ir:text",
        "//passes/builtin",
        "//third_party:fmt",
    ] + select({
        "//third_party:with_mesa": [
            "//passes/mesa",
            "//passes/spirv",
        ],
        "//conditions:default": [],
    }),
)
