"""An aspect that gives tools/lint the preprocessor flags of C++ targets and generates their headers."""

def _compile_flags_impl(target, ctx):
    if CcInfo not in target:
        return []
    context = target[CcInfo].compilation_context
    defines = context.defines.to_list() + context.local_defines.to_list()
    flags = (["-D" + define for define in defines] +
             ["-iquote" + path for path in context.quote_includes.to_list()] +
             ["-I" + path for path in context.includes.to_list()] +
             ["-isystem" + path for path in context.system_includes.to_list()])
    out = ctx.actions.declare_file(target.label.name + ".compile_flags")
    ctx.actions.write(out, "".join([flag + "\n" for flag in flags]))
    return [OutputGroupInfo(compile_flags = depset([out], transitive = [context.headers]))]

compile_flags = aspect(_compile_flags_impl)
