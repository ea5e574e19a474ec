load("//tools:cc.bzl", "passdiff_library")

package(default_visibility = ["//fuzz:users"])

# The code that goes into emitted tests, as one string literal.
genrule(
    name = "embed_support",
    srcs = [
        "support/builders.txt",
        "support/contracts.txt",
        "support/evaluator.txt",
    ],
    outs = ["support_text.inc"],
    cmd = "(printf 'R\"support('; cat $(SRCS); echo ')support\"') >$@",
)

passdiff_library(
    name = "nir_test_writer",
    srcs = [
        "c_text.cc",
        "c_text.h",
        "nir_body.cc",
        "nir_body.h",
        "nir_declarations.cc",
        "nir_declarations.h",
        "nir_indices.cc",
        "nir_indices.h",
        "nir_inputs.cc",
        "nir_inputs.h",
        "nir_names.cc",
        "nir_names.h",
        "nir_test_writer.cc",
        "support.cc",
        "support.h",
        "support_text.inc",
    ],
    hdrs = ["nir_test_writer.h"],
    deps = [
        "//fuzz/oracle",
        "//interp",
        "//ir",
        "//ir:text",
        "//passes",
        "//third_party:fmt",
    ],
)

passdiff_library(
    name = "steps",
    srcs = ["steps.cc"],
    hdrs = ["steps.h"],
    deps = [
        "//ir",
        "//passes",
    ],
)
