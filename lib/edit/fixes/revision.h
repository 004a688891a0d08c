#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "edit/editor.h"
#include "edit/source_program.h"
#include "rules/diagnostic.h"
#include "semantics/facts.h"

namespace proglint {

/// A program through rounds of edits. After each it is read back as any other file would be, so
/// what was got from `facts` or `origins` before is gone. Its members throw UsageError.
class Revision {
 public:
  /// Both must outlive this.
  Revision(const SourceProgram& input, Facts& facts);

  [[nodiscard]] Facts& facts() { return latest_ ? latest_->facts : inputFacts_; }
  [[nodiscard]] const SourceProgram& source() const { return latest_ ? latest_->source : input_; }
  [[nodiscard]] bool isEdited() const { return latest_ != nullptr; }
  /// Where each op was in the input. A new one has the place of the op that it replaced or follows.
  [[nodiscard]] std::span<const Place> origins() const { return origins_; }

  /// Applies what `record` records. False if that is nothing.
  bool edit(const std::function<void(Editor&)>& record);
  /// Goes on with another program, whose ops stand for these of the present one.
  void adoptConversion(std::string bytes, std::span<const OpId> origins, const Release& release);

 private:
  struct Version {
    Version(std::string bytes, const AnalysisOptions& options)
        : source(std::move(bytes)), facts(source.program, options) {}

    SourceProgram source;
    Facts facts;
  };

  void followOps(const Editor& editor);
  void load(std::string bytes);

  const SourceProgram& input_;
  Facts& inputFacts_;
  AnalysisOptions options_;
  std::unique_ptr<Version> latest_;
  std::vector<Place> origins_;
};

}  // namespace proglint
