// passdiff, with the example compiler beside the others.
#include "cli/program.h"
#include "docs/example/compiler.h"
#include "passes/registry.h"

int main(int argc, char** argv) {
  passdiff::passes::AddCompiler(passdiff::example::ExampleCompiler());
  return passdiff::cli::Main(argc, argv);
}
