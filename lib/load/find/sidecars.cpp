#include "load/find/sidecars.h"

#include <algorithm>
#include <array>
#include <optional>
#include <system_error>

#include "load/file_kind.h"
#include "load/find/search.h"
#include "load/sidecars/sidecar.h"
#include "support/contains.h"
#include "support/files.h"
#include "support/text.h"

namespace proglint {
namespace {

namespace fs = std::filesystem;
using Kind = SidecarFile::Kind;

struct SidecarName {
  std::string_view file;
  /// Nothing for one that is only taken along.
  std::optional<Kind> kind;
  /// The programs that its toolkit looks for, the first choice first.
  std::string_view programs;
};

constexpr auto kSidecarNames = std::to_array<SidecarName>({
    {"inference.yml", Kind::PaddleX, "inference.json inference.pdmodel model.json model.pdmodel"},
    {"model.yml"},
    {"infer_cfg.yml", Kind::Detection,
     "model.json model.pdmodel inference.json inference.pdmodel __model__"},
    {"deploy.yaml", Kind::Segmentation, "model.json model.pdmodel"},
    {kServingConfig, Kind::Serving, "model.pdmodel __model__"},
    {"serving_server_conf.stream.prototxt"},
});
constexpr SidecarName kTritonName{kTritonConfig, Kind::Triton, "model.pdmodel model.json"};

/// Whether the sidecar's toolkit would run `program`. Where no name tells, it must be alone.
bool isMeantFor(const SidecarName& name, const SidecarFile& sidecar, const fs::path& program,
                FileTree tree) {
  const fs::path folder = program.parent_path();
  std::vector<std::string_view> choices = split(name.programs, ' ');
  const std::string named =
      name.kind == Kind::Segmentation ? readSidecar(sidecar, tree).programFile.text : "";
  if (!named.empty()) choices.insert(choices.begin(), named);
  for (const std::string_view choice : choices) {
    const fs::path file = folder / toPath(choice);
    if (tree.isFile(file)) return file.lexically_normal() == program.lexically_normal();
  }
  return std::ranges::none_of(tree.filesIn(folder), [&](const fs::path& file) {
    return file.stem() != program.stem() && isNamedAsProgram(file, tree);
  });
}

void addProgramsIn(const fs::path& folder, std::vector<std::string>& programs) {
  for (const fs::path& file : FileTree().filesIn(folder)) {
    if (isNamedAsProgram(file) || isProgram(identifyFile(readFile(file, kIdentifyingBytes))))
      programs.push_back(fromPath(file));
  }
}

bool isOwnName(const fs::path& name) { return !isOneOf(fromPath(name), {"", ".", ".."}); }

/// Also where the path ends in something else, such as `.`.
std::string nameOfFolder(const fs::path& folder) {
  fs::path name = folder.filename();
  if (isOwnName(name)) return fromPath(name);
  const fs::path typed = (folder / "").lexically_normal().parent_path();
  std::error_code unknown;
  name = typed.filename();
  return fromPath(isOwnName(name) ? name : fs::canonical(typed / ".", unknown).filename());
}

/// Serving's converter writes the client's folder beside the server's, and the two differ in the
/// end of their names. Empty if `folder` has none of those endings.
fs::path siblingFolder(const fs::path& folder, std::string_view ending, std::string_view other) {
  std::string name = nameOfFolder(folder);
  if (!name.ends_with(ending)) return {};
  name.replace(name.size() - ending.size(), ending.size(), other);
  return (folder / ".." / toPath(name)).lexically_normal();
}

constexpr auto kServerEndings = std::to_array<std::string_view>({"server", "serving", "model"});

void addServingClient(const fs::path& folder, FileTree tree, std::vector<SidecarFile>& found) {
  for (const std::string_view ending : kServerEndings) {
    const fs::path client = siblingFolder(folder, ending, "client");
    if (!client.empty() && tree.isFile(client / kServingClientConfig))
      found.push_back({Kind::Serving, fromPath(client / kServingClientConfig)});
  }
}

}  // namespace

std::vector<fs::path> findSidecars(const fs::path& program, FileTree tree) {
  std::vector<fs::path> found;
  for (const SidecarName& name : kSidecarNames) {
    const fs::path file = folderOf(program) / name.file;
    if (tree.isFile(file)) found.push_back(file.lexically_normal());
  }
  return found;
}

fs::path tritonConfigFor(const fs::path& folder) {
  const std::string name = nameOfFolder(folder);
  if (name.empty() || name.find_first_not_of("0123456789") != std::string::npos) return {};
  return (folder / ".." / kTritonConfig).lexically_normal();
}

std::vector<SidecarFile> sidecarsOf(const Model& model, FileTree tree) {
  const fs::path program = toPath(model.path);
  const fs::path folder = program.parent_path();
  std::vector<SidecarFile> found;
  const auto consider = [&](const SidecarName& name, const fs::path& file) {
    if (!tree.isFile(file)) return;
    const SidecarFile sidecar{*name.kind, fromPath(file)};
    if (isMeantFor(name, sidecar, program, tree)) found.push_back(sidecar);
  };
  for (const SidecarName& name : kSidecarNames) {
    if (name.kind) consider(name, folder / name.file);
  }
  if (!found.empty() && found.back().kind == Kind::Serving) addServingClient(folder, tree, found);
  // FastDeploy takes an ONNX model before any other.
  if (const fs::path config = tritonConfigFor(folder);
      !config.empty() && !tree.isFile(folder / "model.onnx")) {
    consider(kTritonName, config);
  }
  // Only `jit.load` of a ProgramDesc reads it.
  if (program.extension() == ".pdmodel") {
    const fs::path info = fs::path(program).replace_extension(".pdiparams.info");
    if (tree.isFile(info)) found.push_back({Kind::ParameterInfo, fromPath(info)});
  }
  return found;
}

std::vector<std::string> programsOfSidecar(const fs::path& file) {
  std::vector<std::string> programs;
  const std::string name = fromPath(file.filename());
  if (std::ranges::count(kSidecarNames, name, &SidecarName::file) > 0) {
    addProgramsIn(file.parent_path(), programs);
  } else if (name == kServingClientConfig) {
    for (const std::string_view ending : kServerEndings) {
      const fs::path server = siblingFolder(file.parent_path(), "client", ending);
      if (!server.empty() && FileTree().isFile(server / kServingConfig))
        addProgramsIn(server, programs);
    }
  } else if (name == kTritonConfig) {
    std::error_code error;
    for (fs::directory_iterator entry(folderOf(file), error);
         !error && entry != fs::directory_iterator(); entry.increment(error)) {
      const fs::path version = file.parent_path() / entry->path().filename();
      if (!tritonConfigFor(version).empty()) addProgramsIn(version, programs);
    }
    std::ranges::sort(programs);
  }
  return programs;
}

}  // namespace proglint
