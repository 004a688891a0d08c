#include <filesystem>
#include <functional>
#include <future>

#include "edit/export/writer.h"
#include "support/folder_lock.h"
#include "testing/spare_parameter.h"

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#endif

namespace proglint::testing {
namespace {

namespace fs = std::filesystem;

/// A private export, and what `fix --in-place` makes of it.
struct ExportBeforeAndAfter : ExportWithSpareParameter {
  ExportBeforeAndAfter() {
    folder.write("in/m.pdiparams", a + b + c);
    before = content();
    REQUIRE(fix({"--in-place"}).exitCode == 0);
    after = content();
    reset();
  }

  void reset() {
    fs::remove_all(toPath(folder.path("in")));
    for (const auto& [name, bytes] : before) {
      fs::permissions(toPath(folder.write(name, bytes)), kOwnerOnly);
    }
  }

  static constexpr fs::perms kOwnerOnly = fs::perms::owner_read | fs::perms::owner_write;
  FolderContent before;
  FolderContent after;
};

std::future<CliResult> startCli(const Lines& arguments) {
  return std::async(std::launch::async, [=] { return runCli(arguments); });
}

TEST_CASE("runs that meet on one model all succeed, and leave it whole", "[fix]") {
  ExportBeforeAndAfter model;
  const std::string in = model.folder.path("in");
  const std::string out = model.folder.path("out/deep");
  for (int round = 0; round < 10; ++round) {
    model.reset();
    fs::remove_all(toPath(model.folder.path("out")));
    std::vector<std::future<CliResult>> runs;
    runs.push_back(startCli({"fix", in, "--in-place"}));
    runs.push_back(startCli({"check", in}));
    runs.push_back(startCli({"fix", in + "/m.pdmodel", "--in-place"}));
    runs.push_back(startCli({"fix", in + "/m.pdmodel", "-o", out + "/"}));
    runs.push_back(startCli({"fix", in + "/m.pdmodel", "-o", out + "/"}));
    runs.push_back(startCli({"check", in + "/m.pdmodel"}));
    for (auto& run : runs) {
      const CliResult result = run.get();
      INFO(result.err << result.out);
      CHECK(result.exitCode == 0);
    }
    CHECK(contentOfFolder(out) == contentOfFolder(in));
    fs::remove_all(toPath(out));
    CHECK(model.content() == model.after);
  }
}

#ifndef _WIN32
using Steps = std::function<void()>;

/// Runs `work` in a process that holds the folder and is killed at its step of that number.
/// False if it had fewer steps.
bool isKilledAt(int step, const fs::path& folder, const std::function<void(const Steps&)>& work) {
  const pid_t child = fork();
  if (child == 0) {
    const FolderLock lock(folder, FolderLock::Use::Write);
    work([&] {
      if (step-- == 0) std::raise(SIGKILL);
    });
    _exit(0);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  REQUIRE((status == 0 || WTERMSIG(status) == SIGKILL));
  return status != 0;
}

struct KilledFix : ExportBeforeAndAfter {
  bool inWrite(int step) {
    reset();
    return isKilledAt(step, in, [&](const Steps& steps) {
      const CompanionFiles weights{{{"m.pdiparams", in / "m.pdiparams", a + c}}};
      writeExport(in, {"m.pdmodel", in / "m.pdmodel", after.at(path)}, weights, steps);
    });
  }

  [[nodiscard]] bool inRecovery(int step) const {
    return isKilledAt(step, in,
                      [&](const Steps& steps) { settleInterruptedWrite(in / "m.pdmodel", steps); });
  }

  fs::path in = toPath(folder.path("in"));
};

TEST_CASE("after a kill at any step, the next fix goes on, however it names the model", "[fix]") {
  KilledFix model;
  for (const char* name : {"in/m.pdmodel", "in", ""}) {
    int step = 0;
    for (; model.inWrite(step); ++step) {
      for (const auto& file : model.content()) {
        CHECK(fs::status(model.folder.path(file.first)).permissions() == KilledFix::kOwnerOnly);
      }
      const CliResult next = runCli({"fix", model.folder.path(name), "--in-place"});
      INFO(name << ", step " << step << ": " << next.err);
      CHECK(next.exitCode == 0);
      CHECK(model.content() == model.after);
      CHECK(!fs::exists(model.in / "m.pdmodel.proglint"));
    }
    CHECK(step >= 10);
  }
}

TEST_CASE("check says that a write was interrupted, and sees no model in its work folder",
          "[fix]") {
  KilledFix model;
  const std::string program = model.folder.path(model.path);
  int interrupted = 0;
  for (int step = 0; model.inWrite(step); ++step) {
    const FolderContent left = model.content();
    const bool isWhole = left.contains(model.path);
    interrupted += isWhole ? 0 : 1;
    Lines paths{program, model.folder.path("in"), model.folder.path()};
    if (!isWhole) paths.push_back(program + ".proglint/old/m.pdmodel");
    for (const std::string& path : paths) {
      const CliResult result = runCli({"check", path, "--format", "json"});
      INFO(path << ", step " << step << ": " << result.err);
      CHECK(result.exitCode == (isWhole ? 0 : 2));
      CHECK(hasSubstring(result.err, "proglint fix " + program + " --restore") != isWhole);
      CHECK(!hasSubstring(result.out, "pdmodel.proglint"));
    }
    CHECK(model.fix({"--dry-run"}).exitCode == (isWhole ? 0 : 2));
    CHECK(model.content() == left);
  }
  CHECK(interrupted >= 4);
}

TEST_CASE("a recovery can itself be killed at any step", "[fix]") {
  KilledFix model;
  for (int write = 0; model.inWrite(write); ++write) {
    for (int recovery = 0; model.inWrite(write) && model.inRecovery(recovery); ++recovery) {
      INFO("write " << write << ", recovery " << recovery);
      CHECK(runCli({"fix", model.folder.path(model.path), "--restore"}).exitCode == 0);
      CHECK((model.content() == model.before || model.content() == model.after));
    }
  }
}
#endif

}  // namespace
}  // namespace proglint::testing
