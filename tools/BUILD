# Holds cc.bzl, the C++ rules of the project.
