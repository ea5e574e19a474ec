load("//tools:cc.bzl", "passdiff_binary", "passdiff_library")

package(default_visibility = ["//fuzz:users"])

passdiff_library(
    name = "coverage",
    srcs = [
        "corpus.cc",
        "coverage.cc",
    ],
    hdrs = [
        "corpus.h",
        "coverage.h",
        "limits.h",
    ],
    deps = ["//fuzz/process"],
)

passdiff_library(
    name = "breeder",
    srcs = [
        "breeder.cc",
        "schedule.cc",
    ],
    hdrs = [
        "breeder.h",
        "schedule.h",
    ],
    deps = [
        "//fuzz:random",
        "//fuzz/generate",
        "//fuzz/mutate",
        "//ir",
        "//ir:binary",
        "//passes",
    ],
)

# libFuzzer refers to the hooks only weakly, which would not take them out of an archive.
passdiff_library(
    name = "libfuzzer_hooks",
    srcs = ["libfuzzer_hooks.cc"],
    hdrs = ["libfuzzer_hooks.h"],
    alwayslink = True,
)

# afl-fuzz has no sanitizer runtime, so this links nothing else of the project.
cc_binary(
    name = "afl_bridge.so",
    srcs = [
        "afl_bridge.cc",
        "afl_mailbox.h",
        "limits.h",
    ],
    copts = [
        "-fno-sanitize=all",
        "-g0",
    ],
    linkopts = ["-fno-sanitize=all"],
    linkshared = True,
)

genrule(
    name = "embed_afl_bridge",
    srcs = [":afl_bridge.so"],
    outs = ["afl_bridge.inc"],
    cmd = "od -An -v -tu1 $< | sed -E 's/[0-9]+/&,/g' >$@",
)

passdiff_library(
    name = "engines",
    srcs = [
        "afl.cc",
        "afl.h",
        "afl_bridge.inc",
        "afl_process.cc",
        "engine.cc",
        "libfuzzer.cc",
        "libfuzzer.h",
    ],
    hdrs = [
        "afl_mailbox.h",
        "afl_process.h",
        "engine.h",
    ],
    deps = [
        ":coverage",
        ":libfuzzer_hooks",
        "//fuzz/process",
        "//ir",
        "//ir:case_file",
        "//third_party:fmt",
        "//third_party:libfuzzer",
    ],
)
