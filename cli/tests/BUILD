load("//tools:cc.bzl", "passdiff_binary", "passdiff_library", "passdiff_test")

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

passdiff_library(
    name = "fixture",
    testonly = True,
    srcs = ["fixture.cc"],
    hdrs = ["fixture.h"],
    data = [":faulty_passdiff"],
    deps = [
        "//ir:case_file",
        "//third_party:fmt",
        "//third_party:gtest",
        "//third_party:json",
    ],
)

passdiff_test(
    name = "cli_test",
    srcs = [
        "campaign_test.cc",
        "commands_test.cc",
        "limits_test.cc",
    ],
    deps = [
        ":fixture",
        "//third_party:fmt",
    ],
)

# It needs a browser, which only .ci/run installs. Chromium has a sandbox of its own.
passdiff_test(
    name = "report_test",
    srcs = ["report_test.cc"],
    tags = [
        "manual",
        "no-sandbox",
    ],
    deps = [
        ":fixture",
        "//third_party:fmt",
    ],
)

# Wrong values, a crash and invalid IR, and a pass that gets the first of those shaders right.
genrule(
    name = "emit_nir_tests",
    testonly = True,
    srcs = [
        "//cli:passdiff",
        "//corpus:known_cases",
    ],
    outs = [
        "emitted_wrong.cc",
        "emitted_crash.cc",
        "emitted_invalid.cc",
        "emitted_right.cc",
    ],
    cmd = """
        emit() { $(location //cli:passdiff) emit corpus/known/mesa-$$2.sir --as nir-test \\
                 -o $(RULEDIR)/emitted_$$1.cc "$${@:3}" 2>/dev/null; }
        emit wrong opt_dead_write_vars-component-mask
        emit crash lower_vars_to_ssa-ptr-as-array
        emit invalid opt_copy_prop_vars-component-of-input
        emit right opt_dead_write_vars-component-mask --pass mesa:lower_vars_to_ssa
    """,
    target_compatible_with = ["@mesa//config:present"],
)

cc_binary(
    name = "emitted_nir_tests",
    testonly = True,
    srcs = [":emit_nir_tests"],
    copts = ["-O0"],
    deps = [
        "//third_party:coverage_hooks",
        "//third_party:gtest_main",
        "@mesa//:nir_test",
    ],
)

passdiff_test(
    name = "emit_test",
    srcs = ["emit_test.cc"],
    data = [
        ":emitted_nir_tests",
        "//cli:passdiff",
        "//corpus:known_cases",
    ],
)
