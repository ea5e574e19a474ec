load("//tools:cc.bzl", "passdiff_binary")

# bench/fuzz-parsers builds this with sanitizers and with coverage of the parsers.
passdiff_binary(
    name = "parser_fuzzer",
    srcs = ["parser_fuzzer.cc"],
    deps = [
        "//fuzz/campaign:folder",
        "//interp:json",
        "//ir",
        "//ir:binary",
        "//ir:text",
        "//third_party:libfuzzer",
    ],
)
