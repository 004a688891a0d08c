#include "support/atomic_write.h"

#include "support/files.h"
#include "testing/catch.h"
#include "testing/paths.h"

namespace proglint::testing {
namespace {

TEST_CASE("a staged file replaces its target only on commit", "[gate]") {
  TempFolder folder;
  const auto target = toPath(folder.write("file", "old"));
  {
    StagedFile abandoned(target);
    abandoned.write("new");
    CHECK(readFile(target) == "old");
  }
  CHECK(readFile(target) == "old");
  writeFileAtomically(target, "new");
  CHECK(readFile(target) == "new");
  CHECK(std::distance(std::filesystem::directory_iterator(target.parent_path()), {}) == 1);
}

#ifndef _WIN32
TEST_CASE("an atomic write keeps links and permissions", "[gate]") {
  TempFolder folder;
  const auto target = toPath(folder.write("file", "old"));
  const auto link = toPath(folder.path("link"));
  const auto ownerOnly = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
  std::filesystem::permissions(target, ownerOnly);
  std::filesystem::create_symlink(target, link);
  writeFileAtomically(link, "new");
  CHECK(readFile(target) == "new");
  CHECK(std::filesystem::status(target).permissions() == ownerOnly);
}
#endif

}  // namespace
}  // namespace proglint::testing
