#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/model.h"
#include "load/file_tree.h"
#include "load/sidecars/document.h"

namespace proglint {

/// A key or a value, with its line; 0 if it is absent.
struct SidecarText {
  std::string text;
  std::int64_t line = 0;
};

/// What is wrong with a sidecar, whatever the program.
struct SidecarFlaw {
  /// Stable, for JSON.
  std::string_view problem;
  std::int64_t line = 0;
  std::string message;
  std::string detail;
  std::string help;
  /// Its toolkit is sure to fail.
  bool fatal = true;
};

struct LabelList {
  enum class Use : std::uint8_t {
    Characters,  ///< A CTC dictionary, which gets a blank before it and a space after.
    Classes,     ///< The columns of the first output.
    Boxes,       ///< The classes of the detected boxes.
  };

  Use use = Use::Classes;
  SidecarText key;
  std::vector<std::string> labels;
};

struct PictureSize {
  std::int64_t height = 0;
  std::int64_t width = 0;
};

/// What the preprocessing makes of a picture.
struct Preprocessing {
  /// The step that sets the size.
  SidecarText key;
  /// One if it gives every picture that size. Else examples, for pictures of common proportions.
  std::vector<PictureSize> sizes;
  std::optional<std::int64_t> channels;
  /// Wider pictures come out wider than the one size.
  bool widens = false;
  /// The size hangs on that of the picture, and not only on its proportions.
  bool followsPicture = false;
  /// No step moves the channels to the front.
  bool channelsLast = false;
  /// The one toolkit that resizes so, if it is not the sidecar's own.
  std::string_view onlyIn;
};

/// An input or output, as a server's config lists it.
struct ServedPort {
  SidecarText name;
  /// What clients call it.
  std::string alias;
  DataType dataType = DataType::Unknown;
  /// The key that gives the type.
  SidecarText typeKey;
  /// The whole shape, where the config gives that.
  std::optional<std::vector<std::int64_t>> dims;
  std::int64_t dimsLine = 0;
  /// It carries text, which the server turns into something else.
  bool isText = false;
};

/// The least, the best and the most that TensorRT is prepared for.
struct TensorRtShapes {
  SidecarText input;
  std::vector<std::vector<std::int64_t>> shapes;
};

/// What reads a server's config.
enum class Server : std::uint8_t { None, Serving, ServingClient, FastDeploy, PaddleBackend };

/// What a sidecar says about its program, as its toolkit reads it. What it does not say, or says in
/// a way that is not known here, is empty.
struct Sidecar {
  SidecarFile file;
  DocumentNode document;
  /// False if it could not be parsed, which is then its one flaw.
  bool parsed = true;
  std::vector<SidecarFlaw> flaws;

  std::optional<LabelList> labels;
  std::optional<Preprocessing> preprocessing;
  /// The only inputs that the toolkit can feed, and the key of its preprocessing.
  std::vector<std::string_view> feedable;
  SidecarText feedsKey;
  SidecarText tensorRtKey;
  std::vector<TensorRtShapes> tensorRt;
  SidecarText programFile;
  SidecarText weightsFile;
  /// With None, `inputs` and `outputs` say nothing.
  Server server = Server::None;
  /// Triton's `max_batch_size`.
  std::int64_t largestBatch = 0;
  std::vector<ServedPort> inputs;
  std::vector<ServedPort> outputs;
  /// Of a `.pdiparams.info`: every string in it, sorted.
  std::optional<std::vector<std::string>> parameterNames;

  /// The file's name, without its folder.
  [[nodiscard]] std::string name() const;
  /// What reads it: "PaddleX".
  [[nodiscard]] std::string_view toolkit() const;
};

/// Throws UsageError if the file cannot be read.
Sidecar readSidecar(const SidecarFile& file, FileTree tree);

// Each fills in `sidecar` from its document, or from the bytes.

void readToolkitConfig(Sidecar& sidecar);
void readServerConfig(Sidecar& sidecar);
void readParameterInfo(Sidecar& sidecar, std::string_view pickle);

}  // namespace proglint
