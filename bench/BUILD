load("//tools:cc.bzl", "passdiff_binary")

passdiff_binary(
    name = "generated_cases",
    srcs = ["generated_cases.cc"],
    deps = [
        "//fuzz/generate",
        "//interp",
        "//ir:verify",
        "//third_party:fmt",
    ],
)

passdiff_binary(
    name = "reduction",
    srcs = ["reduction.cc"],
    deps = [
        "//fuzz/generate",
        "//fuzz/reduce",
        "//fuzz/triage:signature",
        "//ir:case_file",
        "//ir:text",
        "//third_party:fmt",
    ],
)

passdiff_binary(
    name = "draw_mutants",
    srcs = ["draw_mutants.cc"],
    deps = [
        "//fuzz:random",
        "//ir:case_file",
        "//passes",
        "//third_party:absl",
        "//third_party:fmt",
    ],
)
