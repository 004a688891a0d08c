#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "ir/program.h"

namespace proglint {

class FolderLock;

struct WeightsLocation {
  enum class Layout : std::uint8_t {
    Unread,    ///< The user said so, or the program has no file to look beside.
    Missing,   ///< `path` is where they should be.
    Combined,  ///< `path` is one file with every record.
    Separate,  ///< `path` is a folder with one file a variable.
  };

  Layout layout = Layout::Unread;
  std::string path;
  /// The user named the place, or asked to leave the weights unread.
  bool chosen = false;
  /// Only the names of the files tie them to the program, and a folder can hold several programs.
  bool guessed = false;
};

/// A program with the files that go with it. The weights stay on disk until something reads them.
struct Model {
  Program program;
  /// The program's file; empty if it has none.
  std::string path;
  WeightsLocation weights;
  /// Keep `fix` from replacing the weights before they are read.
  std::vector<std::shared_ptr<const FolderLock>> locks;
};

}  // namespace proglint
