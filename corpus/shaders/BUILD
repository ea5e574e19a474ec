load("//tools:cc.bzl", "passdiff_test")

passdiff_test(
    name = "shaders_test",
    srcs = ["shaders_test.cc"],
    data = glob(
        ["*"],
        exclude = [
            "BUILD",
            "*.cc",
        ],
    ),
    deps = [
        "//fuzz/generate",
        "//fuzz/oracle",
        "//ir:binary",
        "//ir:case_file",
        "//ir:text",
        "//passes/spirv",
        "//passes/spirv:files",
        "//third_party:json",
    ],
)
