load("//third_party/mesa:rules.bzl", "NIR_USER_COPTS")
load("//tools:cc.bzl", "passdiff_library", "passdiff_test")

package(default_visibility = ["//passes:__subpackages__"])

# Running any of Mesa's code, and going between its shaders and ours.
passdiff_library(
    name = "bridge",
    srcs = [
        "arena.cc",
        "decorations.cc",
        "decorations.h",
        "intrinsics.cc",
        "intrinsics.h",
        "load.cc",
        "load_declarations.cc",
        "load_declarations.h",
        "mapping.cc",
        "opaque.cc",
        "opaque.h",
        "read_back.cc",
        "read_declarations.cc",
        "read_declarations.h",
        "read_spirv.cc",
        "session.cc",
    ],
    hdrs = [
        "arena.h",
        "load.h",
        "mapping.h",
        "read_back.h",
        "read_spirv.h",
        "session.h",
        "shims.h",
        "version.h",
    ],
    copts = NIR_USER_COPTS,
    # These go to session.cc.
    linkopts = ["-Wl,--wrap=" + name for name in [
        "futex_wait",
        "os_get_option_cached",
        "ralloc_asprintf",
    ]],
    deps = [
        "//ir",
        "//passes:compiler",
        "//passes:trap",
        "//third_party:absl",
        "//third_party:fmt",
        "//third_party/mesa:allocator",
        "@mesa//:nir",
    ],
    # The allocator here replaces the weak one, and nothing else would make the linker look for it.
    alwayslink = True,
)

passdiff_library(
    name = "mesa",
    srcs = [
        "call.cc",
        "compiler.cc",
        "control_preconditions.cc",
        "copy_preconditions.cc",
        "initializer_preconditions.cc",
        "instruction_passes.cc",
        "parameters.h",
        "pass_rows.h",
        "pass_table.cc",
        "pass_table.h",
        "pipelines.cc",
        "postconditions.cc",
        "postconditions.h",
        "preconditions.h",
        "variable_passes.cc",
        "variable_preconditions.cc",
    ],
    hdrs = [
        "call.h",
        "compiler.h",
    ],
    copts = NIR_USER_COPTS,
    deps = [
        ":bridge",
        "//ir",
        "//passes:compiler",
        "//passes:conditions",
        "@mesa//:nir",
    ],
)

passdiff_test(
    name = "mesa_test",
    size = "small",
    srcs = [
        "compiler_test.cc",
        "pass_table_test.cc",
    ],
    copts = NIR_USER_COPTS,
    deps = [
        ":bridge",
        ":mesa",
        "//ir",
        "//ir:text",
        "//passes",
        "//passes:trap",
    ],
)

passdiff_library(
    name = "evaluate",
    testonly = True,
    srcs = ["evaluate.cc"],
    hdrs = ["evaluate.h"],
    copts = NIR_USER_COPTS,
    visibility = ["//fuzz/oracle:__pkg__"],
    deps = [
        ":bridge",
        "//ir",
        "@mesa//:nir",
    ],
)
