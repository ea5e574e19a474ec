#include "cli/program.h"

int main(int argc, char** argv) { return passdiff::cli::Main(argc, argv); }
