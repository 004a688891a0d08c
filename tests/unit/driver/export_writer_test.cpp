#include "edit/export/writer.h"

#include <algorithm>
#include <csignal>

#include "support/usage_error.h"
#include "testing/catch.h"
#include "testing/folder_content.h"
#include "testing/paths.h"

#ifndef _WIN32
#include <sys/resource.h>
#endif

namespace proglint::testing {
namespace {

/// An export that is overwritten in place: one file shrinks, one is added and one goes.
struct ExportToReplace {
  ExportToReplace() {
    for (const auto& [name, bytes] : before) folder.write(name, bytes);
  }

  void write(const std::function<void()>& beforeStep = {}) const {
    const std::filesystem::path weights = toPath(folder.path("weights"));
    const CompanionFiles companions{
        {{"weights", weights, "", {{weights, 4, 6}, {weights, 0, 2}}}, {"sub/added", {}, "new"}},
        {"stale"}};
    writeExport(toPath(folder.path()), {"model", {}, after.at("model")}, companions, beforeStep);
  }

  [[nodiscard]] FolderContent content() const { return contentOfFolder(folder.path()); }

  TempFolder folder;
  FolderContent before{{"model", "old program"}, {"weights", "aabbcc"}, {"stale", "old"}};
  FolderContent after{{"model", "new program"}, {"weights", "ccaa"}, {"sub/added", "new"}};
};

std::vector<FolderContent> statesOnTheWay(const ExportToReplace& model) {
  std::vector<FolderContent> states;
  model.write([&] { states.push_back(model.content()); });
  return states;
}

TEST_CASE("a kill at any step leaves no program beside other weights, and loses nothing", "[fix]") {
  const ExportToReplace model;
  std::size_t withoutProgram = 0;
  model.write([&] {
    // A copy of the folder is what a kill at this step would leave.
    const TempFolder killed;
    std::filesystem::copy(toPath(model.folder.path()), toPath(killed.path()),
                          std::filesystem::copy_options::recursive);
    FolderContent visible = contentOfFolder(killed.path());
    std::erase_if(visible, [](const auto& file) { return file.first.starts_with("model."); });
    if (visible.contains("model")) {
      CHECK((visible == model.before || visible == model.after));
    } else {
      ++withoutProgram;
    }
    settleInterruptedWrite(toPath(killed.path("model")));
    const FolderContent settled = contentOfFolder(killed.path());
    CHECK((settled == model.before || settled == model.after));
  });
  CHECK(model.content() == model.after);
  CHECK(withoutProgram >= 5);
}

TEST_CASE("a failure at any step before the last puts the old files back", "[fix]") {
  const auto states = statesOnTheWay(ExportToReplace());
  const auto unfinished = std::ranges::count_if(states, [](const FolderContent& state) {
    return !state.contains("model") || state.at("model") == "old program";
  });
  for (auto failing = unfinished - 1; failing >= 0; --failing) {
    const ExportToReplace model;
    auto left = failing;
    const auto fail = [&] {
      if (left-- == 0)
        throw std::filesystem::filesystem_error("", make_error_code(std::errc::io_error));
    };
    CHECK_THROWS_AS(model.write(fail), UsageError);
    CHECK(model.content() == model.before);
  }
}

TEST_CASE("a program that was put back by hand is not overwritten by a stale write", "[fix]") {
  TempFolder folder;
  folder.write("model", "exported again");
  folder.write("model.proglint/old/weights", "old");
  folder.write("model.proglint/ready/model", "stale");
  const FolderContent before = contentOfFolder(folder.path());
  CHECK_THROWS_AS(settleInterruptedWrite(toPath(folder.path("model"))), UsageError);
  CHECK(contentOfFolder(folder.path()) == before);
}

TEST_CASE("weights that shrink while they are copied stop the write", "[fix]") {
  ExportToReplace model;
  model.folder.write("weights", model.before["weights"] = "aabb");
  CHECK_THROWS_AS(model.write(), UsageError);
  CHECK(model.content() == model.before);
}

#ifndef _WIN32
TEST_CASE("a write that the system cuts short changes nothing", "[fix]") {
  ExportToReplace model;
  model.after["model"] = std::string(100'000, 'x');
  rlimit usual{};
  REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
  const rlimit tight{1000, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  REQUIRE(setrlimit(RLIMIT_FSIZE, &tight) == 0);
  std::string message;
  try {
    model.write();
  } catch (const UsageError& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  CHECK(message.starts_with("cannot write "));
  CHECK(model.content() == model.before);
}
#endif

}  // namespace
}  // namespace proglint::testing
