load("//tools:cc.bzl", "passdiff_library")

package(default_visibility = ["//fuzz:users"])

passdiff_library(
    name = "process",
    srcs = [
        "child.cc",
        "memory.cc",
        "message.cc",
        "shared.cc",
    ],
    hdrs = [
        "child.h",
        "memory.h",
        "message.h",
        "shared.h",
    ],
    deps = ["//third_party:fmt"],
)
