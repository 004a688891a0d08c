#include "analysis/job/sites.h"

#include "load/desc/call_stack.h"
#include "semantics/layers.h"

namespace proglint::job {

std::string_view Sites::keepOnce(std::string_view text) {
  const auto found = texts_.find(text);
  return found != texts_.end() ? *found : *texts_.insert(arena.copyText(text)).first;
}

Site Sites::of(const Op& op) {
  Site site{op.block.index(), op.index, keepOnce(op.type), keepOnce(layerOf(op))};
  if (const auto frame = userFrameOf(op)) {
    site.file = keepOnce(frame->file);
    site.line = frame->line;
  }
  return site;
}

}  // namespace proglint::job
