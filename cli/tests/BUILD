load("//tools:cc.bzl", "passdiff_binary", "passdiff_test")

passdiff_binary(
    name = "faulty_passdiff",
    testonly = True,
    srcs = ["faulty_program.cc"],
    deps = [
        "//cli:program",
        "//docs/example:forward_stores",
        "//passes",
        "//passes:ir_compiler",
    ],
)

passdiff_test(
    name = "cli_test",
    srcs = [
        "campaign_test.cc",
        "commands_test.cc",
        "fixture.cc",
        "fixture.h",
    ],
    data = [":faulty_passdiff"],
    deps = [
        "//ir:case_file",
        "//third_party:fmt",
        "//third_party:json",
    ],
)
