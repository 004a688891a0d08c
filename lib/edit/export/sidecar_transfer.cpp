#include "edit/export/sidecar_transfer.h"

#include <fmt/format.h>

#include "edit/export/neighbours.h"
#include "edit/export/sidecar_names.h"
#include "ir/limits.h"
#include "load/file_tree.h"
#include "load/find/sidecars.h"
#include "support/contains.h"
#include "support/files.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

namespace fs = std::filesystem;

std::string readSidecarText(const fs::path& file, FileTree tree = {}) {
  std::string bytes = tree.read(file, kMaxFileBytes + 1);
  if (bytes.size() > kMaxFileBytes) {
    throw UsageError(fmt::format("cannot read {}: it is too large", fromPath(file)));
  }
  return bytes;
}

/// The toolkits take a folder, and pair its sidecar with a program of one of these names.
bool hasToolkitsName(const fs::path& program) {
  return isOneOf(fromPath(program.stem()), {"inference", "model", "__model__"});
}

UsageError stillNamed(const fs::path& file, std::string_view name) {
  return UsageError{
      fmt::format("{} uses the name `{}`, which the result no longer has; change that file first, "
                  "or move it away",
                  fromPath(file), name)};
}

class SidecarPlanner {
 public:
  SidecarPlanner(const SidecarTransfer& transfer, CompanionFiles& files,
                 std::vector<std::string>& notes)
      : transfer_(transfer), folder_(folderOf(transfer.to.program)), files_(files), notes_(notes) {
    for (const Change& change : transfer.changes) {
      if (change.kind == FixKind::Rename) ports_[change.variable] = change.newName;
      if (change.kind == FixKind::UnusedFeed) ports_[change.variable] = "";
    }
  }

  void run() {
    const fs::path from = folderOf(transfer_.input);
    // Beside the input, the sidecars go on describing the input.
    if (!transfer_.to.isInPlace && isSameFile(from, folder_)) return;
    for (const fs::path& sidecar : findSidecars(transfer_.input, transfer_.tree)) take(sidecar);
    refuseStaleServerConfig();
    takeServerConfig(tritonConfigFor(from));
  }

 private:
  /// Triton's lies above the folders of a model's versions, and describes them all.
  void refuseStaleServerConfig() const {
    const fs::path config = tritonConfigFor(folder_);
    if (ports_.empty() || !FileTree().isFile(config)) return;
    const std::string stale = findLostPort(readSidecarText(config), ports_);
    if (!stale.empty()) throw stillNamed(config, stale);
  }

  /// One that is there already may describe other versions too, so it stays.
  void takeServerConfig(const fs::path& source) {
    const fs::path above = tritonConfigFor(folder_);
    const fs::path target = above.empty() ? folder_ / kTritonConfig : above;
    if (!transfer_.tree.isFile(source) || isSameFile(source, target)) return;
    std::string bytes = readSidecarText(source, transfer_.tree);
    if (std::error_code absent; fs::exists(fs::symlink_status(target, absent))) {
      if (FileTree().isFile(target) && readSidecarText(target) == bytes) return;
      notes_.push_back(fmt::format("{} is not copied, because a different file is already at {}",
                                   fromPath(source), fromPath(target)));
      return;
    }
    if (const std::string stale = findLostPort(bytes, ports_); !stale.empty())
      throw stillNamed(source, stale);
    if (above.empty())
      notes_.push_back(fmt::format("Triton looks for the model in a numbered folder beside {}",
                                   fromPath(target)));
    (above.empty() ? files_.written : files_.above)
        .push_back({kTritonConfig, source, std::move(bytes)});
  }

  [[nodiscard]] std::string updated(const fs::path& file, std::string text) const {
    if (file.extension() == ".prototxt") {
      const std::string stale = findLostPort(text, ports_);
      if (!stale.empty()) throw stillNamed(file, stale);
      return text;
    }
    RenamedKeys renamed = renameShapeKeys(text, ports_);
    if (!renamed.lostPort.empty()) throw stillNamed(file, renamed.lostPort);
    if (file.filename() != "deploy.yaml") return std::move(renamed.text);
    NewNames names{
        {fromPath(transfer_.input.filename()), fromPath(transfer_.to.program.filename())}};
    if (!transfer_.outputWeights.empty()) {
      names[fromPath(transfer_.inputWeights.filename())] =
          fromPath(transfer_.outputWeights.filename());
    }
    return renameFileValues(renamed.text, names);
  }

  void take(const fs::path& source) {
    const fs::path target = (folder_ / source.filename()).lexically_normal();
    const std::string original = readSidecarText(source, transfer_.tree);
    std::string bytes = updated(source, original);
    std::error_code absent;
    if (fs::exists(target, absent)) {
      if (FileTree().isFile(target) && readSidecarText(target) == bytes) return;
      if (!mayReplace(source, target)) return;
    }
    files_.written.push_back({source.filename(), source, std::move(bytes)});
  }

  /// Only if it belongs to the model that is being replaced, and to no other.
  bool mayReplace(const fs::path& source, const fs::path& target) {
    const Destination& to = transfer_.to;
    const std::string other = findOtherProgram(folder_, to.program);
    if (other.empty() && FileTree().isFile(to.program)) return true;
    if (!other.empty() && hasToolkitsName(to.program)) {
      throw UsageError(
          fmt::format("{} would have to change, but {} uses it too; write the result "
                      "to a folder of its own",
                      fromPath(target), other));
    }
    notes_.push_back(
        to.isInPlace ? fmt::format("{} is not changed, because {} uses it", fromPath(target), other)
                     : fmt::format("{} is not copied, because a different file is already at {}",
                                   fromPath(source), fromPath(target)));
    return false;
  }

  const SidecarTransfer& transfer_;
  fs::path folder_;
  CompanionFiles& files_;
  std::vector<std::string>& notes_;
  /// The new name of each; empty for an input that was removed.
  NewNames ports_;
};

}  // namespace

void SidecarTransfer::plan(CompanionFiles& files, std::vector<std::string>& notes) const {
  if (!input.empty() && !to.program.empty()) SidecarPlanner(*this, files, notes).run();
}

}  // namespace proglint
