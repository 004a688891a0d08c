#include "rules/rule.h"

namespace proglint::rules::wrong_file_kind {

extern const Rule kRule{
    .name = "wrong-file-kind",
    .group = Group::File,
    .severity = Severity::Error,
    .summary = "The file is not a Paddle program.",
    .why =
        "Paddle reads whatever it is given as a program, and on most other files it crashes "
        "without a message. The finding says what the file is: a Git LFS pointer, a pickle, "
        "weights, a Paddle Lite, ONNX or TensorFlow model, a web page, an archive, other JSON, "
        "or nothing at all.",
    .example =
        "A CI job checks out a repository without Git LFS, so `inference.pdmodel` is a text "
        "file of 132 bytes.",
    .remedy =
        "Follow the finding's help line to get the real program. In a hook that also sees "
        "other tools' files, pass `--skip-foreign`.",
};

}  // namespace proglint::rules::wrong_file_kind
