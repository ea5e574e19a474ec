load("//tools:cc.bzl", "passdiff_library", "passdiff_test")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//corpus:__subpackages__",
    "//fuzz:__subpackages__",
    "//interp:__subpackages__",
])

passdiff_library(
    name = "interp",
    srcs = [
        "arithmetic.h",
        "bindings.cc",
        "bindings.h",
        "describe.cc",
        "feed.cc",
        "feed.h",
        "float_arithmetic.cc",
        "floats.cc",
        "floats.h",
        "integer_arithmetic.cc",
        "interface.cc",
        "interface.h",
        "interpreter.cc",
        "lanes.h",
        "machine.cc",
        "machine.h",
        "machine_copies.cc",
        "machine_memory.cc",
        "machine_observations.cc",
        "machine_pointers.cc",
        "machine_values.cc",
        "memory.cc",
        "memory.h",
        "objects.cc",
        "objects.h",
        "pointer.cc",
        "pointer.h",
        "program.cc",
        "program.h",
        "record.cc",
        "record.h",
        "trace.cc",
        "tracer.cc",
        "tracer.h",
    ],
    hdrs = [
        "interpreter.h",
        "trace.h",
    ],
    # Wide vectors pass only between these files, which all have the same flags.
    copts = ["-Wno-psabi"],
    deps = [
        "//ir",
        "//third_party:absl",
        "//third_party:fmt",
    ],
)

passdiff_library(
    name = "json",
    srcs = ["json.cc"],
    hdrs = ["json.h"],
    deps = [
        ":interp",
        "//ir",
        "//third_party:fmt",
        "//third_party:json",
    ],
)

passdiff_test(
    name = "interpreter_test",
    size = "small",
    srcs = ["interpreter_test.cc"],
    data = glob(["testdata/*.sir"]),
    deps = [
        ":interp",
        ":json",
        "//ir",
        "//ir:case_file",
        "//ir:text",
        "//third_party:absl",
    ],
)
