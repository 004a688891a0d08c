#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "ir/program.h"

namespace proglint {

class Archive;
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

/// A file that tells a toolkit how to run a program, such as `inference.yml`.
struct SidecarFile {
  enum class Kind : std::uint8_t {
    PaddleX,        ///< `inference.yml`
    Detection,      ///< `infer_cfg.yml`
    Segmentation,   ///< `deploy.yaml`
    Serving,        ///< `serving_server_conf.prototxt`
    Triton,         ///< `config.pbtxt`, above the folder of the model's version
    ParameterInfo,  ///< `X.pdiparams.info`
  };

  Kind kind = Kind::PaddleX;
  std::string path;
};

/// A program with the files that go with it. Those are not read until something asks for them.
struct Model {
  Program program;
  /// The program's file; empty if it has none.
  std::string path;
  WeightsLocation weights;
  /// Those whose toolkit would run this program, and not another in its folder.
  std::vector<SidecarFile> sidecars;
  /// What holds these files, if they are not on disk.
  std::shared_ptr<const Archive> archive;
  /// Keep `fix` from replacing the weights before they are read.
  std::vector<std::shared_ptr<const FolderLock>> locks;
};

}  // namespace proglint
