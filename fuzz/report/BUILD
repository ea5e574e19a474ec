load("//tools:cc.bzl", "passdiff_library")

package(default_visibility = ["//fuzz:users"])

passdiff_library(
    name = "report",
    srcs = [
        "html.cc",
        "junit.cc",
        "markdown.cc",
        "markup.cc",
        "markup.h",
        "plot.cc",
        "plot.h",
        "report.cc",
        "tables.cc",
    ],
    hdrs = [
        "report.h",
        "tables.h",
    ],
    deps = [
        "//fuzz/campaign:folder",
        "//fuzz/emit:nir_test_writer",
        "//fuzz/emit:steps",
        "//fuzz/process",
        "//fuzz/triage:explanation",
        "//ir:case_file",
        "//ir:text",
        "//passes/spirv:files",
        "//third_party:fmt",
    ],
)
