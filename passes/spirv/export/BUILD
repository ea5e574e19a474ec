load("//tools:cc.bzl", "passdiff_library")

passdiff_library(
    name = "export",
    srcs = [
        "alu_table.cc",
        "alu_table.h",
        "arithmetic.cc",
        "control_flow.cc",
        "copies.cc",
        "declarations.h",
        "export.cc",
        "function_exporter.cc",
        "function_exporter.h",
        "globals.cc",
        "held_values.cc",
        "idioms.h",
        "loops.cc",
        "memory.cc",
        "module.cc",
        "module.h",
        "places.cc",
        "types.cc",
    ],
    hdrs = ["export.h"],
    visibility = [
        "//bench:__subpackages__",
        "//passes/spirv:__subpackages__",
    ],
    deps = [
        "//ir",
        "//passes:compiler",
        "//third_party:absl",
        "//third_party:fmt",
    ],
)
