load("//tools:cc.bzl", "passdiff_library", "passdiff_test")

package(default_visibility = ["//fuzz:users"])

passdiff_library(
    name = "explanation",
    srcs = [
        "diff.cc",
        "explanation.cc",
        "through_spirv.cc",
        "through_spirv.h",
        "wrong_load.cc",
        "wrong_load.h",
    ],
    hdrs = [
        "diff.h",
        "explanation.h",
    ],
    deps = [
        "//fuzz/oracle",
        "//fuzz/process",
        "//fuzz/reduce",
        "//interp",
        "//ir",
        "//ir:binary",
        "//ir:text",
        "//ir:verify",
        "//passes",
        "//passes:trap",
        "//third_party:fmt",
    ],
)

passdiff_library(
    name = "signature",
    srcs = [
        "essence.cc",
        "essence.h",
        "signature.cc",
        "traits.cc",
    ],
    hdrs = [
        "signature.h",
        "traits.h",
    ],
    deps = [
        "//fuzz/isolate:checker",
        "//fuzz/reduce:draft",
        "//ir",
        "//third_party:absl",
        "//third_party:fmt",
    ],
)

passdiff_library(
    name = "corpus",
    srcs = [
        "entry.cc",
        "promote.cc",
    ],
    hdrs = [
        "entry.h",
        "promote.h",
    ],
    deps = [
        ":signature",
        "//corpus:known_files",
        "//fuzz/isolate:checker",
        "//fuzz/reduce",
        "//ir",
        "//ir:case_file",
        "//ir:text",
        "//passes",
        "//passes:trap",
        "//third_party:fmt",
    ],
)

passdiff_library(
    name = "triage",
    srcs = [
        "ablation.cc",
        "ablation.h",
        "examiner.cc",
        "examiner.h",
        "ledger.cc",
        "ledger.h",
        "triage.cc",
    ],
    hdrs = [
        "finding.h",
        "triage.h",
    ],
    deps = [
        ":corpus",
        ":explanation",
        ":signature",
        "//fuzz/isolate:checker",
        "//fuzz/oracle",
        "//fuzz/process",
        "//fuzz/reduce",
        "//fuzz/reduce:draft",
        "//ir",
        "//ir:binary",
        "//ir:verify",
        "//third_party:fmt",
    ],
)

passdiff_test(
    name = "triage_test",
    srcs = ["triage_test.cc"],
    data = ["//fuzz/triage/testing:server"],
    deps = [
        ":corpus",
        ":explanation",
        ":signature",
        ":triage",
        "//fuzz/generate",
        "//fuzz/oracle",
        "//fuzz/reduce",
        "//fuzz/triage/testing:faulty",
        "//ir",
        "//ir:binary",
        "//ir:case_file",
        "//ir:text",
    ],
)
