load("//tools:cc.bzl", "passdiff_library", "passdiff_test")

package(default_visibility = ["//fuzz:users"])

[
    filegroup(
        name = folder + "_cases",
        srcs = glob(
            [folder + "/**/*.sir"],
            allow_empty = True,
        ),
    )
    for folder in [
        "known",
        "regressions",
    ]
]

genrule(
    name = "embed_known",
    srcs = [":known_cases"],
    outs = ["known_files.cc"],
    cmd = "$(location embed.sh) $(SRCS) >$@",
    tools = ["embed.sh"],
)

passdiff_library(
    name = "known_files",
    srcs = ["known_files.cc"],
    hdrs = ["known_files.h"],
)

passdiff_test(
    name = "corpus_test",
    srcs = ["corpus_test.cc"],
    data = [
        ":known_cases",
        ":regressions_cases",
    ] + glob(["seeds/**"]),
    deps = [
        "//fuzz/triage:corpus",
        "//ir:case_file",
    ],
)
