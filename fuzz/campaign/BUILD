load("//tools:cc.bzl", "passdiff_library")

package(default_visibility = ["//fuzz:users"])

# What a campaign stores.
passdiff_library(
    name = "folder",
    srcs = [
        "folder.cc",
        "record.cc",
        "record_json.cc",
    ],
    hdrs = [
        "folder.h",
        "record.h",
        "record_json.h",
    ],
    deps = [
        "//fuzz/triage",
        "//fuzz/triage:explanation",
        "//ir",
        "//ir:case_file",
        "//third_party:fmt",
        "//third_party:json",
        "//third_party:xxhash",
    ],
)

passdiff_library(
    name = "merge",
    srcs = ["merge.cc"],
    hdrs = ["merge.h"],
    deps = [
        ":folder",
        "//fuzz/triage:signature",
        "//ir",
        "//ir:text",
    ],
)

passdiff_library(
    name = "campaign",
    srcs = [
        "campaign.cc",
        "journal.cc",
        "journal.h",
        "keeper.cc",
        "keeper.h",
        "runner.cc",
        "runner.h",
        "state.cc",
        "state.h",
        "tally.cc",
        "tally.h",
    ],
    hdrs = [
        "campaign.h",
        "options.h",
    ],
    deps = [
        ":folder",
        "//fuzz/engines",
        "//fuzz/engines:breeder",
        "//fuzz/engines:coverage",
        "//fuzz/generate",
        "//fuzz/oracle",
        "//fuzz/process",
        "//fuzz/triage",
        "//ir",
        "//ir:case_file",
        "//ir:text",
        "//passes",
        "//third_party:fmt",
    ],
)
