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
