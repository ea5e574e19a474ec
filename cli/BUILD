load("//tools:cc.bzl", "passdiff_binary", "passdiff_library")

passdiff_library(
    name = "command",
    srcs = [
        "command.cc",
        "output.cc",
        "parser.cc",
    ],
    hdrs = [
        "command.h",
        "output.h",
        "parser.h",
    ],
    deps = [
        "//ir",
        "//third_party:cli11",
        "//third_party:fmt",
        "//third_party:json",
    ],
)

# All of the program but main(), so that another program can add a compiler to it.
passdiff_library(
    name = "program",
    srcs = [
        "affected.cc",
        "affected.h",
        "afl_relay.cc",
        "check.cc",
        "check_file.cc",
        "check_file.h",
        "commands.h",
        "console.cc",
        "console.h",
        "emit.cc",
        "fuzz.cc",
        "gen.cc",
        "list.cc",
        "load.cc",
        "load.h",
        "merge.cc",
        "opt.cc",
        "program.cc",
        "promote.cc",
        "reduce.cc",
        "report.cc",
        "report.h",
        "run.cc",
        "serve.cc",
    ],
    hdrs = ["program.h"],
    visibility = [
        "//cli:__subpackages__",
        "//docs:__subpackages__",
    ],
    deps = [
        ":command",
        "//fuzz/campaign",
        "//fuzz/campaign:folder",
        "//fuzz/emit:nir_test_writer",
        "//fuzz/engines",
        "//fuzz/generate",
        "//fuzz/isolate:checker",
        "//fuzz/oracle",
        "//fuzz/process",
        "//fuzz/reduce",
        "//fuzz/report",
        "//fuzz/triage:corpus",
        "//fuzz/triage:explanation",
        "//fuzz/triage:signature",
        "//interp",
        "//interp:json",
        "//ir",
        "//ir:binary",
        "//ir:case_file",
        "//ir:text",
        "//passes",
        "//third_party:fmt",
        "//third_party:json",
    ],
)

passdiff_binary(
    name = "passdiff",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [":program"],
)
