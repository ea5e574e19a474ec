load("//tools:cc.bzl", "passdiff_binary", "passdiff_library", "passdiff_test")

passdiff_library(
    name = "expectation",
    srcs = ["expectation.cc"],
    hdrs = ["expectation.h"],
    deps = [
        "//ir",
        "//ir:text",
        "//passes",
    ],
)

passdiff_binary(
    name = "update",
    srcs = ["update.cc"],
    deps = [
        ":expectation",
        "//ir",
        "//ir:case_file",
        "//third_party:fmt",
    ],
)

passdiff_test(
    name = "builtin_test",
    size = "small",
    srcs = ["builtin_test.cc"],
    data = glob(["*/*.sir"]),
    deps = [
        ":expectation",
        "//fuzz/generate",
        "//fuzz/oracle",
        "//ir:case_file",
        "//ir:text",
        "//passes",
        "//passes:ir_compiler",
    ],
)
