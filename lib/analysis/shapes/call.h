#pragma once

#include <fmt/format.h>

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/shapes/shapes.h"
#include "semantics/format_rules.h"

namespace proglint::shapes {

/// A slot or attribute as a ProgramDesc and as PIR call it. Slots match whatever their case and
/// underscores.
struct Key {
  constexpr Key() = default;
  constexpr Key(const char* both) : desc(both), pir(both) {}
  constexpr Key(std::string_view inDesc, std::string_view inPir) : desc(inDesc), pir(inPir) {}

  std::string_view desc;
  std::string_view pir;
};

/// Where an op takes whole numbers from: PIR's operand of that name, or the first that a
/// ProgramDesc fills of two input slots, or else the attribute.
struct Source {
  Key name;
  std::string_view firstSlot;
  std::string_view secondSlot;
};

/// Thrown to leave a shape function. The op's results are then the declared ones.
struct Abandoned {
  Cause cause = Cause::NoFunction;
};

/// The data types that an op has kernels for, on any device. It holds for the first operand that
/// the op's function reads.
enum class Takes : std::uint8_t { Anything, Numbers, Floats, Integers, BoolsAndIntegers };
bool hasKernel(Takes takes, DataType type);

/// One op as its shape function sees it. Every dense operand has a rank.
class Call {
 public:
  Call(Engine& engine, const Op& called, Takes takes = Takes::Anything);

  const Op& op;
  const Program& program;
  const Release& release;
  const FormatRules& format;
  /// Without PIR's in-place mark. While a gradient op is checked, that of its forward op.
  std::string_view name;

  [[nodiscard]] bool isExport() const;
  /// Whether some op reads one of the results.
  [[nodiscard]] bool isRead() const;
  /// An op of the top block that comes after this one, and makes one tensor of the array.
  [[nodiscard]] const Op* laterJoinOf(VarId array) const;
  /// Whether known contents are those of one run, even in a loop: see ProgramPath.
  [[nodiscard]] bool followsPath() const;

  // Operands. A missing one abandons the op: another rule reports it.

  [[nodiscard]] bool has(Key slot) const;
  Tensor in(Key slot);
  std::optional<Tensor> optional(Key slot);
  /// The variables of a slot, or the members of a PIR list. Valid until the next call.
  std::span<const Tensor> list(Key slot);
  /// `list`, also where PIR takes one tensor in place of a list.
  std::span<const Tensor> tensorsIn(Key slot);
  /// An operand that must have one element.
  Tensor single(Key slot);
  /// Whatever the variable holds, of any kind.
  Tensor read(VarId var);

  // Attributes. One of the wrong type abandons the op, as does a missing one in PIR.

  [[nodiscard]] std::int64_t integer(Key key, std::int64_t fallback) const;
  [[nodiscard]] bool flag(Key key, bool fallback = false) const;
  [[nodiscard]] double real(Key key, double fallback) const;
  [[nodiscard]] std::string_view text(Key key, std::string_view fallback) const;
  /// Refuses any other text. The first choice is the default.
  std::string_view choice(Key key, std::initializer_list<std::string_view> choices);
  DataType dataType(Key key, DataType fallback);
  Dims numbers(const Source& source);
  Dim number(const Source& source, std::int64_t fallback);
  /// A real number; nothing if it comes from an operand whose contents are not known.
  std::optional<double> scalar(const Source& source, double fallback);
  /// Abandons the op unless all are known.
  Dims constants(const Source& source);
  /// The elements of an operand that holds sizes, as unknowns if they are not followed.
  Dims contents(const Tensor& tensor);
  /// Counts from the end if negative, and refuses what is not below `rank`.
  std::size_t axis(Key key, Dim value, std::size_t rank);

  // Results.

  [[nodiscard]] Tensor tensor(DataType type, const Dims& dims) const;
  /// The same type and shape, with other contents.
  [[nodiscard]] static Tensor like(Tensor tensor);
  /// These drop the elements unless there is one for each that the shape has.
  [[nodiscard]] Tensor holding(Tensor tensor, const Dims& values) const;
  [[nodiscard]] Tensor holdingReals(Tensor tensor, std::span<const double> reals) const;
  /// For contents that hang on the unknowns among `sources` in a way that is not followed.
  [[nodiscard]] Tensor holdingUnknown(Tensor tensor, DimSpan sources) const;
  /// Sets the main result: PIR's first, or the slot Out, Output or Y, or the only one.
  void out(const Tensor& result);
  void out(DataType type, const Dims& dims) { out(tensor(type, dims)); }
  void out(Key slot, const Tensor& result);
  void outList(Key slot, std::span<const Tensor> results);
  /// `var` is an element of `op.writes` or of an output slot.
  void write(const VarId& var, Tensor result);
  /// For an op that changes an operand in place.
  void overwrite(VarId operand, Tensor value);
  /// What holds for both.
  [[nodiscard]] Tensor eitherOf(const Tensor& first, const Tensor& second) const;
  /// How many tensors the slot is declared to hold.
  [[nodiscard]] std::size_t outCount(Key slot) const;
  /// The results rest on a guess, so nothing may be blamed on them.
  void assume() { trusted_ = false; }
  /// A new unknown that depends on the contents of tensors.
  Dim dataDependent();
  /// One that is a count, and not above `most`.
  Dim dataDependent(Dim most);
  /// `dim`, which the op's rules keep between 0 and `most`.
  [[nodiscard]] Dim limited(Dim dim, Dim most) const;
  /// The bound of an operand's elements, or -1.
  std::int64_t mostElement(Key slot);
  /// For a tensor whose elements lie between 0 and `most`.
  [[nodiscard]] Tensor countingTo(Tensor tensor, Dim most) const;

  // Faults. Each abandons the op, and is recorded only if the operands read so far are trusted.

  template <class... Args>
  [[noreturn]] void conflict(const Tensor& blamed, fmt::format_string<Args...> message,
                             Args&&... args) {
    fail(ShapeProblem::Kind::Shape, blamed.var, {},
         fmt::format(message, std::forward<Args>(args)...));
  }
  template <class... Args>
  [[noreturn]] void typeConflict(const Tensor& blamed, fmt::format_string<Args...> message,
                                 Args&&... args) {
    fail(ShapeProblem::Kind::DataType, blamed.var, {},
         fmt::format(message, std::forward<Args>(args)...));
  }
  template <class... Args>
  [[noreturn]] void refuse(Key key, fmt::format_string<Args...> message, Args&&... args) {
    fail(ShapeProblem::Kind::Attribute, {}, spelling(key),
         fmt::format(message, std::forward<Args>(args)...));
  }
  /// For indices, whose kernels go by what the tensor holds.
  [[noreturn]] void refuseAsIndices(const Tensor& operand);
  [[nodiscard]] std::string show(const Tensor& operand) const;
  [[nodiscard]] std::string_view spelling(Key key) const {
    return format.positionalOperands ? key.pir : key.desc;
  }

  /// Notes that `dim` of `operand` has to be `size`, which matters if it hangs on an input.
  void fixes(const Tensor& operand, Dim dim, Dim size);
  /// Notes that the op works for only some values of `dim`. `how` follows the op's type.
  void bakes(const Tensor& operand, Dim dim, const std::string& how);
  [[nodiscard]] bool wouldBake(Dim dim) const;

  /// While set, results are not written, and the main one is kept in `rehearsed`.
  bool rehearsing = false;
  std::optional<Tensor> rehearsed;

 private:
  [[noreturn]] void fail(ShapeProblem::Kind kind, VarId var, std::string_view attribute,
                         std::string_view what);
  [[nodiscard]] const Slot* slotIn(std::span<const Slot> slots, Key key) const;
  [[nodiscard]] const Attribute* attribute(Key key) const;
  Tensor dense(Tensor tensor);
  /// The first of the source's input slots that is filled.
  [[nodiscard]] std::optional<Key> filledSlot(const Source& source) const;

  Engine& engine_;
  Takes takes_;
  bool trusted_ = true;
  std::uint32_t unknowns_ = 0;
};

using ShapeFunction = void (*)(Call&);

/// A shape function with the ops that it serves, in either format, separated by spaces. The name
/// of one of Paddle's `infer_meta` functions stands for its ops in shape_tables/infer_meta.txt.
struct OpFamily {
  std::string_view names;
  ShapeFunction infer = nullptr;
  Takes takes = Takes::Anything;
  std::string_view formula;
};

/// With no function if the op has none. `name` has no dialect and no in-place mark. A family that
/// lists the name with the dialect of `op` wins: the formats use some names for different ops.
OpFamily findFamily(const Op& op, std::string_view name);

}  // namespace proglint::shapes
