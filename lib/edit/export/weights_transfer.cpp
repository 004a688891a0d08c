#include "edit/export/weights_transfer.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "edit/export/neighbours.h"
#include "edit/export/parameter_info.h"
#include "ir/limits.h"
#include "semantics/roles.h"
#include "support/contains.h"
#include "support/files.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

namespace fs = std::filesystem;

bool pathExists(const fs::path& path) {
  std::error_code absent;
  return fs::exists(path, absent);
}

fs::path infoFileOf(fs::path weights) { return weights += ".info"; }

PlannedFile wholeCopy(const Facts& input, const fs::path& source, fs::path name) {
  return {std::move(name), source, {}, {{source, 0, WeightsReader(source, input.archive).size()}}};
}

fs::path mostPrivateOf(const std::vector<FilePart>& parts) {
  const auto readers = [](const FilePart& part) {
    std::error_code absent;
    return fs::status(part.file, absent).permissions() &
           (fs::perms::group_read | fs::perms::others_read);
  };
  return parts.empty() ? fs::path() : std::ranges::min(parts, {}, readers).file;
}

/// Whether a combined file that fits the input fits the result too.
bool keepsRecordOrder(Facts& input, const NewNames& parameters) {
  return parameters.size() == input.get<Parameters>().all.size() &&
         std::ranges::is_sorted(parameters, {}, &NewNames::value_type::second);
}

bool renamesAny(const NewNames& parameters) {
  return std::ranges::any_of(parameters, [](const auto& one) { return one.first != one.second; });
}

/// What a search beside `program` finds, whatever the flags say.
WeightsLocation weightsBeside(Facts& facts, const fs::path& program) {
  return ownWeights(facts, program, locateWeights(facts.program, program, {}, facts.archive));
}

}  // namespace

WeightsTransfer::WeightsTransfer(Facts& input, const Destination& to)
    : input_(input),
      weights_(input.get<Weights>()),
      output_(to.program),
      folder_(folderOf(output_)),
      source_(toPath(weights_.location.path)),
      isPrefix_(to.isPrefix),
      toOneFile_(weights_.isCombined() || (weights_.found() && to.isPrefix)) {
  if (weights_.location.layout == WeightsLocation::Layout::Missing && weights_.location.chosen) {
    throw UsageError(fmt::format("there are no weights at {}", weights_.location.path));
  }
  if (weights_.found() && !output_.empty()) {
    target_ = chooseTarget();
    sameWeights_ = isSameFile(source_, target_);
    otherUser_ = findOtherUser();
  }
  obstacle_ = findObstacle();
  if (!output_.empty()) refuseUnsafeOutput();
}

fs::path WeightsTransfer::chooseTarget() const {
  if (isSameFile(output_, toPath(input_.path))) return source_;
  if (!toOneFile_) return folder_;
  const fs::path named = combinedWeightsPath(output_);
  const bool oldNames = isOneOf(fromPath(output_.filename()), {"__model__", "model"}) &&
                        isOneOf(fromPath(source_.filename()), {"__params__", "params"});
  const bool servingNames =
      output_.stem() == "model" && source_.filename() == "params.pdiparams" && !isPrefix_;
  return (oldNames || servingNames) && !pathExists(named)
             ? output_.parent_path() / source_.filename()
             : named;
}

std::string WeightsTransfer::findOtherUser() const {
  const fs::path input = toPath(input_.path);
  if (sameWeights_ && !input.empty() && !isSameFile(output_, input)) return input_.path;
  return toOneFile_ ? findOtherUserOfWeights(target_, output_) : findOtherProgram(target_, output_);
}

std::string WeightsTransfer::findObstacle() const {
  if (weights_.location.layout == WeightsLocation::Layout::Unread) return "no weights were read";
  if (!weights_.found()) return "no weights were found";
  if (output_.empty()) return "only the program goes to standard output";
  if (!weights_.matchProgram()) {
    const bool isPointer =
        weights_.otherKind == FileKind::LfsPointer ||
        std::ranges::count(weights_.stored, Fit::LfsPointer, &StoredParameter::fit) > 0;
    return isPointer ? "the weights are a Git LFS pointer" : "the weights do not match the program";
  }
  if (sameWeights_ && !isSameFile(weights_.isCombined() ? folderOf(target_) : target_, folder_)) {
    return "the weights are in another folder, and other programs may use them";
  }
  if (sameWeights_ && weights_.isCombined() && !otherUser_.empty()) {
    return fmt::format("{} uses the same weights file", otherUser_);
  }
  return {};
}

void WeightsTransfer::refuseUnsafeOutput() const {
  const auto isOutput = [&](const StoredParameter& one) {
    return isSameFile(output_, weights_.fileOf(one));
  };
  if (output_.extension() == ".pdiparams" || output_ == target_ || isSameFile(output_, source_) ||
      isSameFile(output_, infoFileOf(source_)) ||
      (!weights_.isCombined() && std::ranges::any_of(weights_.stored, isOutput))) {
    throw UsageError(
        fmt::format("{} is a file name for weights, not for a program", fromPath(output_)));
  }
  if (toOneFile_ && !sameWeights_ && !otherUser_.empty()) {
    throw UsageError(fmt::format("{} is also where {} has its weights; choose another output",
                                 fromPath(target_), otherUser_));
  }
  const WeightsLocation there = weightsBeside(input_, output_);
  if (there.layout < WeightsLocation::Layout::Combined) return;
  const fs::path present = toPath(there.path);
  const bool replaced =
      isSameFile(present, target_) || (toOneFile_ && target_.extension() == ".pdiparams");
  if (!replaced && !isSameFile(output_, toPath(input_.path)) &&
      (weights_.found() ||
       !isSameFile(present, toPath(weightsBeside(input_, toPath(input_.path)).path)))) {
    throw UsageError(
        fmt::format("the result would be in the same folder as weights that are not its own ({}); "
                    "choose another output",
                    there.path));
  }
}

WeightsPlan WeightsTransfer::plan(const NewNames& parameters) const {
  WeightsPlan plan{.bytesBefore = weights_.fileBytes, .bytesAfter = weights_.fileBytes};
  if (target_.empty()) {
    planWithoutWeights(parameters);
  } else if (toOneFile_) {
    planCombined(parameters, plan);
    planInfoFile(parameters, plan);
  } else {
    planSeparate(parameters, plan);
  }
  return plan;
}

void WeightsTransfer::planWithoutWeights(const NewNames& parameters) const {
  const bool hasOwnWeights = weights_.found() || input_.get<Roles>().isExport();
  if (hasOwnWeights && !keepsRecordOrder(input_, parameters)) {
    throw UsageError(
        fmt::format("the tensors in the weights file must be reordered, but {}", obstacle_));
  }
  if (renamesAny(parameters) && !input_.path.empty()) refuseStaleNames();
}

/// The files beside the input that hold parameters by name would no longer fit the result.
void WeightsTransfer::refuseStaleNames() const {
  const fs::path input = toPath(input_.path);
  const WeightsLocation beside =
      weights_.found() ? weights_.location : weightsBeside(input_, input);
  std::vector<fs::path> holders{infoFileOf(toPath(beside.path))};
  if (beside.layout == WeightsLocation::Layout::Separate) holders = {toPath(beside.path)};
  for (const char* checkpoint : {".pdparams", ".pdopt"}) {
    holders.push_back(fs::path(input).replace_extension(checkpoint));
  }
  const auto holder = std::ranges::find_if(holders, [&](const fs::path& path) {
    const FileTree tree(input_.archive);
    return pathExists(path) || tree.isFile(path) || !tree.filesIn(path).empty();
  });
  if (holder == holders.end()) return;
  throw UsageError(
      fmt::format("{} stores parameters by name and cannot be updated for the rename, since {}; to "
                  "rename only in the program, pass it on standard input",
                  fromPath(*holder), obstacle_));
}

void WeightsTransfer::planCombined(const NewNames& parameters, WeightsPlan& plan) const {
  if (weights_.isCombined() && keepsRecordOrder(input_, parameters)) {
    if (!sameWeights_) plan.files.written.push_back(wholeCopy(input_, source_, target_.filename()));
    return;
  }
  if (!obstacle_.empty()) {
    if (weights_.isCombined()) return planWithoutWeights(parameters);
    throw UsageError(fmt::format(
        "a prefix needs the weights in one file, but {}; write to a folder", obstacle_));
  }
  std::map<std::string_view, FilePart> records;
  for (const StoredParameter& one : weights_.stored) {
    const auto kept = parameters.find(one.parameter.name);
    if (kept == parameters.end()) continue;
    records[kept->second] = {weights_.fileOf(one), one.record.begin, one.record.end};
  }
  PlannedFile& file = plan.files.written.emplace_back(PlannedFile{target_.filename(), source_});
  for (const auto& [name, part] : records) file.parts.push_back(part);
  if (!weights_.isCombined()) file.origin = mostPrivateOf(file.parts);
  plan.bytesAfter = file.size();
}

void WeightsTransfer::planInfoFile(const NewNames& parameters, WeightsPlan& plan) const {
  const fs::path source = infoFileOf(source_);
  const fs::path target = infoFileOf(target_);
  const FileTree tree(input_.archive);
  if (!tree.isFile(source)) {
    if (!sameWeights_ && pathExists(target)) plan.files.removed.push_back(target.filename());
  } else if (renamesAny(parameters)) {
    const auto renamed = renameInParameterInfo(tree.read(source, kMaxFileBytes), parameters);
    if (!renamed || (sameWeights_ && !obstacle_.empty())) {
      throw UsageError(fmt::format(
          "cannot rename parameters in {}; Paddle does not need that file, so move it away first",
          fromPath(source)));
    }
    plan.files.written.push_back({target.filename(), source, *renamed});
  } else if (!sameWeights_) {
    plan.files.written.push_back(wholeCopy(input_, source, target.filename()));
  }
}

void WeightsTransfer::planSeparate(const NewNames& parameters, WeightsPlan& plan) const {
  if (sameWeights_ && !isSameFile(target_, folder_)) {
    if (!renamesAny(parameters)) return;
    throw UsageError(fmt::format("a parameter's file must be renamed, but {}", obstacle_));
  }
  const bool ownsFiles = sameWeights_ && otherUser_.empty();
  std::set<fs::path> givenUp;
  plan.bytesAfter = 0;
  for (const StoredParameter& one : weights_.stored) {
    if (one.fit == Fit::Absent) continue;
    const auto kept = parameters.find(one.parameter.name);
    if (ownsFiles && (kept == parameters.end() || kept->first != kept->second)) {
      givenUp.insert(toPath(one.parameter.name));
    }
    if (kept == parameters.end()) continue;
    const auto name = variableFile({}, kept->second);
    if (!name) throw UsageError(fmt::format("`{}` cannot be the name of a file", kept->second));
    PlannedFile file = wholeCopy(input_, weights_.fileOf(one), *name);
    plan.bytesAfter += file.size();
    if (!isSameFile(file.origin, folder_ / *name)) plan.files.written.push_back(std::move(file));
  }
  for (const PlannedFile& file : plan.files.written) {
    const bool mayReplace = givenUp.contains(file.name) || (!sameWeights_ && otherUser_.empty());
    if (file.name == output_.filename() || (!mayReplace && pathExists(folder_ / file.name))) {
      throw UsageError(fmt::format("{} is needed for a parameter, but is another file",
                                   fromPath(folder_ / file.name)));
    }
  }
  plan.files.removed.assign(givenUp.begin(), givenUp.end());
}

}  // namespace proglint
