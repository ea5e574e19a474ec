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

# What follows is for those who run an engine themselves. See docs/engines.md.

passdiff_library(
    name = "standalone",
    srcs = ["standalone.cc"],
    hdrs = ["standalone.h"],
    deps = [
        ":breeder",
        "//ir",
        "//passes",
        "//third_party:fmt",
    ],
)

passdiff_library(
    name = "fuzz_target",
    srcs = ["fuzz_target.cc"],
    deps = [
        ":coverage",
        ":libfuzzer_hooks",
        ":standalone",
        "//fuzz/oracle",
        "//fuzz/triage",
        "//third_party:fmt",
    ],
    alwayslink = True,
)

passdiff_binary(
    name = "libfuzzer_target",
    linkopts = ["-fsanitize=fuzzer"],
    deps = [":fuzz_target"],
)

# The caller links an engine with --linkopt, as OSS-Fuzz does.
passdiff_binary(
    name = "bare_target",
    tags = ["manual"],
    deps = [":fuzz_target"],
)

passdiff_binary(
    name = "afl_target",
    linkopts = [
        "/usr/lib/afl/libAFLDriver.a",
        "/usr/lib/afl/afl-compiler-rt.o",
    ],
    tags = ["manual"],
    deps = [":fuzz_target"],
)

passdiff_binary(
    name = "afl_mutator.so",
    srcs = ["afl_mutator.cc"],
    # The system's archives are not built to have their symbols replaced.
    linkopts = ["-Wl,-Bsymbolic"],
    linkshared = True,
    tags = ["manual"],
    deps = [
        "//third_party:absl_shared",
        ":standalone",
        "//fuzz:random",
    ],
)
