#include <fmt/format.h>

#include <memory>
#include <optional>
#include <ostream>

#include "analysis/memory/bindings.h"
#include "cli/common_options.h"
#include "driver/work_list.h"
#include "edit/export/export.h"
#include "edit/export/locks.h"
#include "edit/export/writer.h"
#include "edit/fixes/target_check.h"
#include "load/archive/archive.h"
#include "load/model.h"
#include "load/program_names.h"
#include "report/fix/report.h"
#include "rules/load_failure.h"
#include "support/files.h"
#include "support/text.h"
#include "support/usage_error.h"
#include "targets/target.h"

namespace proglint::fix_command {
namespace {

namespace fs = std::filesystem;
using Status = FixOutcome::Status;

constexpr std::string_view kStandardOutputPath = "-";

void listFiles(const CompanionFiles& files, const fs::path& folder, FixOutcome& outcome) {
  for (const PlannedFile& file : files.written) {
    outcome.filesWritten.push_back(fromPath(folder / file.name));
  }
  for (const PlannedFile& file : files.above)
    outcome.filesWritten.push_back(fromPath((folder / ".." / file.name).lexically_normal()));
  for (const fs::path& name : files.removed)
    outcome.filesRemoved.push_back(fromPath(folder / name));
}

class Fix : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> all{
        {"PATH", "", "The program, or a folder with one; - is standard input", &path_, {}, true},
        {"-o,--output", "OUT", "File, prefix or folder to write to; - is standard output", &out_},
        {"--in-place", "", "Overwrite the program and its weights", &inPlace_},
        {"--dry-run", "", "Only print what would change", &dryRun_},
        {"--restore", "", "Only complete or undo an interrupted write", &restore_},
        {"--ignore", "RULES", "Do not fix the findings of these rules (a,b,...)", &ignore_},
        {"--rename", "OLD=NEW", "Rename an input, output or other variable", &renames_},
        {"--remove-unused-feeds", "", "Remove the inputs that affect no output", &removeFeeds_},
        {"--inference-mode", "", "Set is_test on dropout, batch norm and the like", &inference_},
        {"--to",
         "FORM",
         "Write a ProgramDesc in this form, also from PIR",
         &to_,
         {"pbtxt", "protobuf"}},
        {"--target", "NAME@VERSION[:DEVICE]",
         "Rewrite the ops that this runtime or converter cannot handle", &targets_},
        {"--shape", "NAME=DIMS", "Give an input a static shape, and fold what becomes constant",
         &shapes_},
        {"--fetch", "NAME", "Make this variable or layer an output, and drop the rest", &outputs_},
        {"--fuse-gradients", "", "All-reduce each group of gradients as one buffer", &fuse_},
    };
    addFusionSizes(all, fusion_);
    output_.addTo(all);
    analysis_.addRelease(all);
    analysis_.addWeights(all);
    return all;
  }

  int run(Console& console) override {
    checkFlags();
    const Tell tell = [&](std::string_view message) { console.tell(message); };
    const bool fromStream = path_ == kStandardInputPath;
    const bool restored = !dryRun_ && !fromStream && restoreInterruptedWrites(toPath(path_), tell);
    if (restore_) return finishRestoring(restored, console);
    const WorkList::Item input = findInput(console);
    const auto archive = openArchiveOf(input.path, input.archive);
    const OutputRequest request = requestFor(input.path, archive.get());
    // The run that feeds a pipe may need the folders too, so that is read first.
    std::error_code absent;
    std::optional<std::string> piped;
    if (fromStream || fs::is_other(request.input, absent))
      piped = readProgramBytes(input.path, console.in, archive.get());
    const std::string onDisk = archive ? fromPath(archive->path()) : input.path;
    const ExportLocks locks(foldersOfModel(onDisk, analysis_.get().weights),
                            dryRun_ ? fs::path() : outputFolderOf(request), tell);
    Batch batch;
    FileReport& report = batch.files.emplace_back(FileReport{.path = input.path});
    try {
      SourceProgram source(piped ? std::move(*piped)
                                 : readProgramBytes(input.path, console.in, archive.get()));
      source.archive = archive;
      findFilesOf(source, input.path, analysis_.get().weights);
      fix(source, input.policy, request, report, console);
    } catch (const LoadError& error) {
      report.diagnostics.push_back(diagnoseLoadFailure(error));
    }
    // These findings say why nothing was written, so the report has no policy that could hide them.
    conclude(batch, {}, console);
    if (out_ != kStandardOutputPath || dryRun_) return output_.write(batch, console);
    Console besideTheProgram{console.in, console.err, console.err};
    return output_.write(batch, besideTheProgram);
  }

 private:
  void checkFlags() const {
    if (restore_) {
      if (!inPlace_ && !dryRun_ && out_.empty() && path_ != kStandardInputPath) return;
      throw UsageError("--restore takes a path alone, without -o, --in-place or --dry-run");
    }
    if (inPlace_ && !out_.empty()) throw UsageError("give either -o or --in-place, not both");
    if (!inPlace_ && !dryRun_ && out_.empty()) {
      throw UsageError(
          "say where to write the result, with -o OUT or --in-place, or use --dry-run");
    }
    if (inPlace_ && path_ == kStandardInputPath) {
      throw UsageError("standard input cannot be fixed in place");
    }
  }

  [[nodiscard]] WorkList::Item findInput(const Console& console) const {
    SettingsLayer flags;
    for (const std::string& list : ignore_) {
      for (const std::string_view name : split(list, ',')) flags.ignore.emplace_back(name);
    }
    Workspace workspace(console.options.configFile, console.options.isolated, flags);
    WorkList work = makeWorkList({&path_, 1}, false, workspace);
    if (!work.failures.empty()) throw UsageError(work.failures.front().message);
    if (work.items.size() != 1) {
      throw UsageError(
          fmt::format("{} contains {} programs; name one of them", path_, work.items.size()));
    }
    return std::move(work.items.front());
  }

  [[nodiscard]] int finishRestoring(bool restored, const Console& console) const {
    if (restored) return 0;
    std::error_code absent;
    if (!fs::exists(toPath(path_), absent)) {
      throw UsageError(
          fmt::format("there is nothing at {}, and no interrupted write of it", path_));
    }
    console.tell(fmt::format("no write of {} was interrupted", path_));
    return 0;
  }

  [[nodiscard]] OutputRequest requestFor(const std::string& input, const Archive* archive) const {
    if (archive != nullptr && inPlace_) {
      throw UsageError(fmt::format(
          "{} is an archive, which is not changed in place; write the result to a folder with -o",
          fromPath(archive->path())));
    }
    std::error_code absent;
    if (isNamedAsArchive(toPath(out_)) && !fs::is_directory(toPath(out_), absent))
      throw UsageError(
          fmt::format("cannot write {}: fix cannot write an archive; name a folder", out_));
    const bool namesFolderInArchive = archive != nullptr && archive->find(toPath(path_)) == nullptr;
    OutputRequest request{
        .inputIsFolder = namesFolderInArchive || fs::is_directory(toPath(path_), absent),
        .toStandardOutput = out_ == kStandardOutputPath};
    if (input != kStandardInputPath) request.input = toPath(input);
    if (!request.toStandardOutput) request.out = toPath(out_);
    request.outIsFolder = fs::is_directory(request.out, absent);
    if (!to_.empty()) request.format = to_ == "pbtxt" ? Format::Pbtxt : Format::Protobuf;
    return request;
  }

  [[nodiscard]] FixOptions fixOptions(const FilePolicy& policy) const {
    FixOptions chosen{.policy = policy,
                      .removeUnusedFeeds = removeFeeds_,
                      .inferenceMode = inference_,
                      .outputs = outputs_,
                      .release = analysis_.get().analysis.release};
    if (fuse_) chosen.fusion = checkedFusionSizes(fusion_);
    for (const std::string& text : renames_) chosen.renames.push_back(parseRename(text));
    for (const std::string& text : shapes_) {
      auto [name, dims] = parseShape(text);
      chosen.shapes[name] = std::move(dims);
    }
    for (const std::string& text : targets_) {
      chosen.targets.push_back(std::make_shared<const Target>(parseTarget(text)));
    }
    return chosen;
  }

  [[nodiscard]] Status statusOf(const FixedProgram& fixed, bool converted) const {
    if (!fixed.errors.empty()) return Status::Refused;
    if (dryRun_) return Status::DryRun;
    return inPlace_ && fixed.changes.empty() && !converted ? Status::Unchanged : Status::Written;
  }

  void fix(const SourceProgram& source, const FilePolicy& policy, OutputRequest request,
           FileReport& report, Console& console) const {
    AnalysisOptions chosen = analysis_.get().analysis;
    if (chosen.release == nullptr) chosen.release = policy.settings->release;
    Facts facts(source, chosen);
    report.format = source.program.format;
    report.kind = facts.get<Roles>().kind();
    FixOptions options = fixOptions(policy);
    nameSoleInput(source, options.shapes);
    if (!request.format) request.format = formatNeededBy(options.targets, source.program);
    // A conversion cannot take its input's name, so a dry run with no output goes beside it.
    if (request.format && !inPlace_ && out_.empty() && request.input.extension() == ".json") {
      request.out = fs::path(request.input).replace_extension(usualExtension(*request.format));
    }
    const Destination to = chooseDestination(request, facts);
    const fs::path& target = to.program;
    const WeightsTransfer transfer(facts, to);
    options.format = to.format;
    options.whyParametersStay = transfer.obstacle();
    FixedProgram fixed = fixProgram(source, facts, options);
    const auto [program, weights] =
        fixed.bytes.empty() ? ExportPlan() : planExport(source, request.input, to, transfer, fixed);

    const bool converted = fixed.format != source.program.format;
    FixOutcome outcome{
        .status = statusOf(fixed, converted),
        .input = report.path,
        .output = target.empty() || (out_.empty() && !inPlace_) ? out_ : fromPath(target),
        .format = fixed.format,
        .converted = converted && program.size() > 0,
        .refusals = std::move(fixed.refusals),
        .changes = std::move(fixed.changes),
        .notes = std::move(fixed.notes),
        .program = {source.program.fileBytes, program.size()},
        .weights = {weights.bytesBefore, weights.bytesAfter}};
    outcome.notes.insert(outcome.notes.end(), weights.notes.begin(), weights.notes.end());
    if (outcome.status == Status::Written && target.empty()) {
      if (!(console.out << program.bytes).flush()) throw UsageError("cannot write standard output");
    } else if (outcome.status == Status::Written) {
      writeExport(target.parent_path(), program, weights.files);
      listFiles(weights.files, target.parent_path(), outcome);
    }
    report.diagnostics = std::move(fixed.errors);
    if (output_.isJson()) {
      report.json = fixJson(outcome);
    } else {
      report.text = fixText(outcome, output_.style(console));
    }
  }

  std::string path_;
  std::string out_;
  std::string to_;
  std::vector<std::string> ignore_;
  std::vector<std::string> renames_;
  std::vector<std::string> targets_;
  std::vector<std::string> shapes_;
  std::vector<std::string> outputs_;
  bool inPlace_ = false;
  bool dryRun_ = false;
  bool restore_ = false;
  bool removeFeeds_ = false;
  bool inference_ = false;
  bool fuse_ = false;
  parallel::FusionSizes fusion_;
  OutputFlags output_;
  AnalysisFlags analysis_;
};

}  // namespace

extern const CommandEntry kCommand{
    "fix", "Convert or prune a program and its weights, or remove unused parts", makeCommand<Fix>};

}  // namespace proglint::fix_command
