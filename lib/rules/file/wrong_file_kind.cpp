#include "load/program_names.h"
#include "ops/release.h"
#include "rules/context.h"
#include "support/files.h"

namespace proglint::rules::wrong_file_kind {
namespace {

/// A file that is no program at all never gets here; this is a program under a misleading name.
void check(RuleContext& context) {
  const std::filesystem::path file = toPath(context.facts.path);
  const Format format = context.program.format;
  if (!nameContradicts(file, format)) return;
  // Paddle 2's predictor has one reader, for any name.
  const Release* release = context.facts.options.release;
  if (format == Format::Protobuf && release != nullptr && release->majorVersion() < 3) return;
  const Format expected = formatPaddleExpects(file);
  context
      .report("the file is {}, but because of its name Paddle reads it as {}",
              describeFormat(format), describeFormat(expected))
      .detail(expected == Format::Pir ? "Paddle 3 refuses to load it."
                                      : "Paddle's predictor crashes on it, without a message.")
      .help(format == Format::Pbtxt
                ? "write the binary form with `proglint fix --to protobuf`, or rename it to *.pbtxt"
                : fmt::format("give it the extension {}", usualExtension(format)))
      .data("kind", "misnamed-program");
}

}  // namespace

extern const Rule kRule{
    .name = "wrong-file-kind",
    .group = Group::File,
    .severity = Severity::Error,
    .summary = "The file is not a Paddle program, or not in the format that its file name implies.",
    .why =
        "Paddle reads whatever it is given as a program, and on most other files it crashes "
        "without a message. The finding says what the file is: a Git LFS pointer, a pickle, "
        "weights, a Paddle Lite, ONNX or TensorFlow model, a web page, an archive, other JSON, or "
        "nothing at all. Paddle also picks its reader by the name: PIR for `*.json`, and binary "
        "ProgramDesc for any other. So PIR or text in a `.pdmodel`, or a ProgramDesc in a `.json`, "
        "fails too. For an empty file, Paddle's error is `IndexError: basic_string::at`.",
    .example =
        "A CI job checks out a repository without Git LFS, so `inference.pdmodel` is a text "
        "file of 132 bytes.",
    .remedy =
        "Follow the finding's help line to get the real program. In a hook that also sees "
        "other tools' files, pass `--skip-foreign`.",
    .check = check,
};

}  // namespace proglint::rules::wrong_file_kind
