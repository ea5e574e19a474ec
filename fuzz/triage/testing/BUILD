load("//tools:cc.bzl", "passdiff_binary", "passdiff_library")

package(
    default_testonly = True,
    default_visibility = ["//fuzz:users"],
)

passdiff_library(
    name = "faulty",
    srcs = ["faulty.cc"],
    hdrs = ["faulty.h"],
    deps = [
        "//ir",
        "//passes",
        "//passes:compiler",
        "//passes:ir_compiler",
    ],
)

passdiff_binary(
    name = "server",
    srcs = ["server.cc"],
    deps = [
        ":faulty",
        "//fuzz/isolate:checker",
    ],
)
