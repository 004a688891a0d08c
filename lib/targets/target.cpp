#include "targets/target.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "support/contains.h"
#include "support/files.h"
#include "support/text.h"
#include "support/usage_error.h"
#include "targets/op_list.h"
#include "targets/profiles.h"

namespace proglint {
namespace {

/// "3.3", "3.3.1" and "2.13rc0" each name a profile by their first two numbers.
std::optional<MinorRelease> parseRelease(std::string_view text) {
  const auto majorNumber = takeNumber(text);
  if (!majorNumber || !text.starts_with('.')) return std::nullopt;
  text.remove_prefix(1);
  const auto minorNumber = takeNumber(text);
  const bool ends = text.empty() || text.starts_with('.') || text.starts_with("rc");
  if (!minorNumber || !ends) return std::nullopt;
  return MinorRelease{*majorNumber, *minorNumber};
}

/// A profile's file is named like paddle-3.3.tsv.
std::string_view toolOf(const profiles::File& file) {
  return file.name.substr(0, file.name.find('-'));
}

MinorRelease releaseOf(const profiles::File& file) {
  return parseRelease(file.name.substr(toolOf(file).size() + 1)).value_or(MinorRelease());
}

Target embeddedTarget(const profiles::File& file) {
  Target target{.name = toolOf(file), .release = releaseOf(file), .profile = Profile(file.content)};
  target.label =
      fmt::format("{}@{}.{}", target.name, target.release.majorNumber, target.release.minorNumber);
  const std::string_view devices = target.profile.find("about", "devices").value_or("");
  target.device = devices.substr(0, devices.find(' '));
  return target;
}

[[noreturn]] void refuseUnknown(std::string_view text) {
  std::vector<std::string_view> labels;
  for (const Target& known : knownTargets()) labels.emplace_back(known.label);
  throw UsageError(fmt::format("unknown target `{}`: give the path of a list of ops, or one of {}",
                               text, quotedList(labels, labels.size())));
}

Target onDevice(Target target, std::string_view device) {
  if (target.isPaddle() && device == "plain") return inPlainMode(std::move(target));
  auto devices = target.profile.words("about", "devices");
  const auto found = std::ranges::find(devices, device);
  if (found == devices.end()) {
    if (target.isPaddle()) devices.emplace_back("plain");
    throw UsageError(fmt::format(
        "unknown device `{}` for {}, which {}", device, target.label,
        devices.empty() ? "takes no device" : "has " + quotedList(devices, devices.size())));
  }
  target.device = *found;
  target.label.append(":").append(device);
  return target;
}

template <class Wanted>
std::vector<Target> otherReleases(const Target& target, Wanted wanted) {
  std::vector<Target> others;
  for (const Target& known : knownTargets()) {
    if (known.name != target.name || !wanted(known.release)) continue;
    others.push_back(target.plain ? inPlainMode(known) : known);
    others.back().device = target.device;
  }
  return others;
}

}  // namespace

std::span<const Target> knownTargets() {
  static const std::vector<Target> targets = [] {
    std::vector<Target> all;
    for (const profiles::File& file : profiles::all()) all.push_back(embeddedTarget(file));
    std::ranges::sort(all, {}, [](const Target& one) { return std::tie(one.name, one.release); });
    return all;
  }();
  return targets;
}

Target inPlainMode(Target paddle) {
  paddle.plain = true;
  paddle.label.append(":plain");
  return paddle;
}

std::vector<Target> newerReleases(const Target& target) {
  return otherReleases(target, [&](MinorRelease release) { return release > target.release; });
}

std::vector<Target> olderReleases(const Target& target) {
  auto older = otherReleases(target, [&](MinorRelease other) { return other < target.release; });
  std::ranges::reverse(older);
  return older;
}

bool namesOpList(std::string_view text) {
  if (text.find_first_of("/\\") != std::string_view::npos) return true;
  const std::string_view name = text.substr(0, text.find(':'));
  return !hasSubstring(text, "@") && std::ranges::count(profiles::all(), name, toolOf) == 0;
}

Target parseTarget(std::string_view text) {
  if (namesOpList(text)) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(toPath(text), ignored)) refuseUnknown(text);
    return readOpList(text);
  }
  const std::size_t colon = text.find(':');
  const std::string_view head = text.substr(0, colon);
  const std::size_t at = head.find('@');
  const auto release = parseRelease(head.substr(at + 1));
  std::vector<profiles::File> files = profiles::all();
  std::erase_if(files, [&](const profiles::File& file) {
    return toolOf(file) != head.substr(0, at) ||
           (at != std::string_view::npos && releaseOf(file) != release);
  });
  if (files.empty()) refuseUnknown(text);
  // A name with no version means the newest.
  const Target known = embeddedTarget(std::ranges::max(files, {}, releaseOf));
  return colon == std::string_view::npos ? known : onDevice(known, text.substr(colon + 1));
}

}  // namespace proglint
