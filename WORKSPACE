workspace(name = "passdiff")

load("//third_party/bazel:stand_ins.bzl", "offline_stand_ins")

offline_stand_ins()

load("//third_party/mesa:repository.bzl", "mesa_repository")

mesa_repository(name = "mesa")
