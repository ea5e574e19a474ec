load("//tools:cc.bzl", "passdiff_library", "passdiff_test")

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

passdiff_test(
    name = "shared_test",
    size = "small",
    srcs = ["shared_test.cc"],
    deps = [":process"],
)
