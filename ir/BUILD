load("//tools:cc.bzl", "passdiff_library")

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
    hdrs = ["verify.h"],
    deps = [":ir"],
)

passdiff_library(
    name = "text",
    hdrs = ["text.h"],
    deps = [":ir"],
)

passdiff_library(
    name = "binary",
    hdrs = ["binary.h"],
    deps = [":ir"],
)
