// The peer for a ProgramDesc: reads a file into generated messages and exits without freeing them.
#include <program_desc.pb.h>

#include <cstdlib>

#include "whole_file.h"

int main(int argc, char** argv) {
  proglint::proto::ProgramDesc program;
  std::_Exit(argc == 2 && program.ParseFromString(wholeFile(argv[1])) ? 0 : 2);
}
