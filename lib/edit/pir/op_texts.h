#pragma once

#include <string_view>
#include <vector>

#include "edit/pir/json_cursor.h"
#include "support/text.h"

namespace proglint {

/// The text of each op, by block, numbered as the loader does.
class PirOpTexts {
 public:
  explicit PirOpTexts(std::string_view source) : cursor_(withoutByteOrderMark(source)) {
    cursor_.members([&](std::string_view key) {
      if (key == "program") {
        readRegionsOfObject();
      } else {
        cursor_.skip();
      }
    });
  }

  std::vector<std::vector<std::string_view>> blocks;

 private:
  // NOLINTBEGIN(misc-no-recursion): the loader has limited the depth.
  template <class ReadElement>
  void readListOfObject(std::string_view wanted, ReadElement read) {
    cursor_.members([&](std::string_view key) {
      if (key == wanted) {
        cursor_.elements(read);
      } else {
        cursor_.skip();
      }
    });
  }

  void readRegionsOfObject() {
    readListOfObject("regions", [&] { readListOfObject("blocks", [&] { readBlock(); }); });
  }

  void readBlock() {
    const std::size_t index = blocks.size();
    blocks.emplace_back();
    readListOfObject("ops", [&] {
      const char* start = cursor_.here();
      readRegionsOfObject();
      blocks[index].push_back(cursor_.since(start));
    });
  }
  // NOLINTEND(misc-no-recursion)

  JsonCursor cursor_;
};

}  // namespace proglint
