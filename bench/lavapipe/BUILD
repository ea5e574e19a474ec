load("//tools:cc.bzl", "passdiff_binary", "passdiff_library", "passdiff_test")

package(default_testonly = True)

passdiff_library(
    name = "cross_check",
    srcs = [
        "cross_check.cc",
        "deviations.cc",
        "device.cc",
    ],
    hdrs = [
        "cross_check.h",
        "deviations.h",
        "device.h",
    ],
    deps = [
        "//fuzz/generate",
        "//interp",
        "//ir",
        "//passes",
        "//passes/spirv",
        "//passes/spirv/export",
        "//third_party:fmt",
        "//third_party:vulkan",
    ],
)

passdiff_test(
    name = "cross_check_test",
    # lavapipe and its LLVM do not free all their memory.
    env = {"ASAN_OPTIONS": "detect_leaks=0"},
    srcs = ["cross_check_test.cc"],
    deps = [
        ":cross_check",
        "//interp",
        "//ir:text",
        "//passes/spirv/export",
    ],
)

passdiff_binary(
    name = "compare",
    srcs = ["compare.cc"],
    deps = [
        ":cross_check",
        "//fuzz/process",
        "//ir:case_file",
        "//ir:text",
        "//third_party:fmt",
    ],
)

passdiff_binary(
    name = "speed",
    srcs = ["speed.cc"],
    deps = [
        ":cross_check",
        "//fuzz/oracle",
        "//fuzz/process",
        "//passes/spirv",
        "//passes/spirv/export",
        "//third_party:fmt",
    ],
)

passdiff_binary(
    name = "passdiff",
    srcs = ["main.cc"],
    deps = [
        ":cross_check",
        "//cli:program",
        "//fuzz/process",
        "//passes",
    ],
)
