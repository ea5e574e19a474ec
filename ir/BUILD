load("//tools:cc.bzl", "passdiff_library", "passdiff_test")

package(default_visibility = ["//visibility:public"])

# The data, and the ways to build and edit it.
passdiff_library(
    name = "ir",
    srcs = [
        "attribute.cc",
        "builder.cc",
        "cfg.cc",
        "deref.cc",
        "edit.cc",
        "inputs.cc",
        "names.cc",
        "opcode.cc",
        "rewriter.cc",
        "shader.cc",
        "type.cc",
    ],
    hdrs = [
        "attribute.h",
        "bits.h",
        "builder.h",
        "case.h",
        "cfg.h",
        "deref.h",
        "edit.h",
        "flags.h",
        "id.h",
        "input_error.h",
        "inputs.h",
        "instruction.h",
        "limits.h",
        "names.h",
        "opcode.h",
        "rewriter.h",
        "shader.h",
        "spirv_form.h",
        "type.h",
        "variable.h",
    ],
    textual_hdrs = ["opcodes.inc"],
)

passdiff_library(
    name = "verify",
    srcs = [
        "verifier.h",
        "verify.cc",
        "verify_function.cc",
        "verify_instruction.cc",
    ],
    hdrs = ["verify.h"],
    deps = [
        ":ir",
        "//third_party:fmt",
    ],
)

passdiff_library(
    name = "text",
    srcs = [
        "text/body_parser.cc",
        "text/body_parser.h",
        "text/declaration_parser.cc",
        "text/declaration_parser.h",
        "text/parse.cc",
        "text/print.cc",
        "text/print_shader.cc",
        "text/scanner.cc",
        "text/scanner.h",
        "text/instruction_parser.cc",
        "text/labels.cc",
        "text/list_writer.h",
        "text/number.cc",
        "text/syntax.cc",
        "text/syntax.h",
    ],
    hdrs = [
        "text.h",
        "text/labels.h",
        "text/number.h",
    ],
    deps = [
        ":ir",
        ":verify",
        "//third_party:fmt",
    ],
)

passdiff_library(
    name = "binary",
    srcs = [
        "binary_format.h",
        "decode.cc",
        "encode.cc",
    ],
    hdrs = ["binary.h"],
    deps = [
        ":ir",
        ":verify",
        "//third_party:fmt",
        "//third_party:xxhash",
    ],
)

passdiff_library(
    name = "case_file",
    srcs = ["case_file.cc"],
    hdrs = ["case_file.h"],
    deps = [
        ":binary",
        ":ir",
        ":text",
        "//third_party:fmt",
    ],
)

passdiff_test(
    name = "ir_test",
    srcs = glob(["**/*_test.cc"]),
    data = ["//:docs/sir.md"],
    deps = [
        ":binary",
        ":case_file",
        ":ir",
        ":text",
        ":verify",
    ],
)
