load("//tools:cc.bzl", "passdiff_library", "passdiff_test")

package(default_visibility = [
    "//bench:__subpackages__",
    "//corpus:__subpackages__",
    "//passes:__subpackages__",
])

passdiff_library(
    name = "spirv",
    srcs = [
        "compiler.cc",
        "import.cc",
        "pass_table.cc",
        "tools.cc",
    ],
    hdrs = [
        "compiler.h",
        "import.h",
        "pass_table.h",
        "tools.h",
    ],
    deps = [
        ":pool",
        "//ir",
        "//passes:compiler",
        "//passes:trap",
        "//passes/mesa:bridge",
        "//passes/spirv/export",
        "//third_party:fmt",
        "@spirv_tools",
    ],
)

passdiff_library(
    name = "pool",
    srcs = ["pool.cc"],
    hdrs = ["pool.h"],
)

passdiff_test(
    name = "pool_test",
    size = "small",
    srcs = ["pool_test.cc"],
    deps = [":pool"],
)

# Shaders in and reproducers out. In a build without Mesa, each call refuses.
passdiff_library(
    name = "files",
    srcs = [
        "shader_format.cc",
        "shader_format.h",
    ] + select({
        "//third_party:with_mesa": [
            "glsl.cc",
            "glsl.h",
            "reproducer.cc",
            "shader_file.cc",
        ],
        "//conditions:default": ["absent.cc"],
    }),
    hdrs = [
        "reproducer.h",
        "shader_file.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//ir",
        "//passes:compiler",
    ] + select({
        "//third_party:with_mesa": [
            ":spirv",
            "//ir:case_file",
            "//ir:verify",
            "//passes:trap",
            "//passes/spirv/export",
            "//third_party:absl",
            "//third_party:fmt",
            "//third_party:glslang",
        ],
        "//conditions:default": [],
    }),
)
