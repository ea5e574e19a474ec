load("//tools:cc.bzl", "passdiff_binary")

passdiff_binary(
    name = "scaling",
    srcs = [
        "scaling.cc",
        "workloads.cc",
        "workloads.h",
    ],
    deps = [
        "//fuzz/process",
        "//ir",
        "//ir:text",
        "//passes",
        "//third_party:fmt",
    ],
)
