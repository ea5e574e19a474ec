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

passdiff_binary(
    name = "passdiff",
    srcs = [
        "commands.h",
        "list.cc",
        "load.h",
        "main.cc",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":command",
        "//ir",
        "//passes",
        "//third_party:fmt",
        "//third_party:json",
    ],
)
