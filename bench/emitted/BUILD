# bench/emitted-tests writes the sources, and removes them again.
cc_binary(
    name = "tests",
    testonly = True,
    srcs = glob(
        ["generated/*.cc"],
        allow_empty = True,
    ),
    copts = ["-O0"],
    tags = ["manual"],
    deps = [
        "//third_party:coverage_hooks",
        "//third_party:gtest_main",
        "@mesa//:nir_test",
    ],
)
