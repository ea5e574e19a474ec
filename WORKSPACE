workspace(name = "passdiff")

load("//third_party/bazel:stand_ins.bzl", "offline_stand_ins")

offline_stand_ins()

load("//third_party/mesa:repository.bzl", "mesa_repository")

mesa_repository(name = "mesa")

load("//third_party/spirv_tools:repository.bzl", "spirv_tools_repository")

spirv_tools_repository(name = "spirv_tools")
