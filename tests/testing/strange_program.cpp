#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "ops/release.h"
#include "testing/fuzz_targets.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

/// Reads choices from bytes, and gives zeros once they run out.
class Chooser {
 public:
  explicit Chooser(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] bool exhausted() const { return bytes_.empty(); }

  std::size_t below(std::size_t limit) {
    std::size_t value = 0;
    for (std::size_t reach = 1; reach < limit && !bytes_.empty(); reach <<= 8U) {
      value = value << 8U | static_cast<unsigned char>(bytes_.front());
      bytes_.remove_prefix(1);
    }
    return value % limit;
  }

  template <class Options>
  auto among(const Options& options) {
    return options[below(options.size())];
  }

  std::string integer(bool wide) {
    constexpr std::array kInts{"1", "2",  "3",  "0",          "-1",         "4",
                               "6", "-2", "-7", "2147483647", "-2147483648"};
    constexpr std::array kLongs{"4611686018427387904", "9223372036854775807",
                                "-9223372036854775808"};
    return wide && below(12) == 11 ? among(kLongs) : among(kInts);
  }

  /// Of `count` values made by `make`.
  template <class Make>
  static std::string list(std::size_t count, Make make) {
    std::vector<std::string> values(count);
    for (std::string& value : values) value = make();
    return fmt::format("{}", fmt::join(values, ","));
  }

  std::string dims() {
    return "[" + list(below(6), [&] { return integer(true); }) + "]";
  }

  std::string tensor() {
    constexpr std::array kElements{"float32", "float32", "int64", "int32", "bool", "float16"};
    const std::string element = among(kElements);
    return element + dims();
  }

  /// Empty for a type that the notation lacks.
  std::string attribute(AttributeType type) {
    constexpr std::array kReals{"1.0", "0.5", "0.0", "-3.0", "1.0e30"};
    constexpr std::array kTexts{"'NCHW'", "'NHWC'",      "'SAME'", "'VALID'", "'avg'",
                                "'LSTM'", "'ij,jk->ik'", "'x'",    "''"};
    constexpr std::array kDataTypes{"dtype:float32", "dtype:int64", "dtype:int32", "dtype:bool"};
    using enum AttributeType;
    if (type == Int) return integer(false);
    if (type == Long) return integer(true) + "L";
    if (type == Float || type == Double || type == Scalar) return among(kReals);
    if (type == Bool) return below(2) == 0 ? "false" : "true";
    if (type == String) return among(kTexts);
    if (type == Ints) return "[" + list(below(6), [&] { return integer(false); }) + "]";
    if (type == Longs) return "[" + list(below(6), [&] { return integer(true) + "L"; }) + "]";
    if (type == Floats)
      return "[" + list(below(4), [&] { return std::string(among(kReals)); }) + "]";
    if (type == Block) return fmt::format("#{}", below(4));
    if (type == IntArray) return "dims:" + dims();
    if (type == DataType) return among(kDataTypes);
    return type == Place ? "place" : "";
  }

  std::string attributes(const OpSchema& schema) {
    std::string text = " |";
    for (const AttributeSchema& declared : schema.attributes) {
      const std::string value = attribute(declared.type);
      if (!value.empty()) text += fmt::format(" {}={}", declared.name, value);
    }
    return text;
  }

 private:
  std::string_view bytes_;
};

constexpr std::size_t kMostStrangeOps = 12;

OpSchema chooseOp(Chooser& choose, bool pir) {
  static const std::array kSets{OpSet(allReleases().front(), false), OpSet::newestPir()};
  static const std::array kTypes{kSets[0].types(), kSets[1].types()};
  return *kSets.at(pir ? 1 : 0).find(choose.among(kTypes.at(pir ? 1 : 0)));
}

std::string strangeProgramDesc(Chooser& choose) {
  constexpr std::array kNames{"x", "a", "b", "c", "d", "e", "w", "w@GRAD", "@EMPTY@"};
  constexpr std::array kKinds{"", "", "", "", "", "", "array:", "rows:"};
  std::string text;
  for (const std::string_view name : std::span(kNames).first(kNames.size() - 1)) {
    const std::string_view kind = choose.among(kKinds);
    text += fmt::format("var {} {}{}{}\n", name, kind, choose.tensor(),
                        name == "w" ? " parameter" : "");
  }
  text += "feed x 0\nfeed a 1\nfeed b 2\n";
  std::string fetch = "fetch c 0\n";
  for (std::size_t count = 0; count < kMostStrangeOps && !choose.exhausted(); ++count) {
    if (choose.below(16) == 15)
      text += std::exchange(fetch, "") + fmt::format("block {}\n", choose.below(3));
    const OpSchema schema = chooseOp(choose, false);
    text += schema.type;
    for (const auto* slots : {&schema.inputs, &schema.outputs}) {
      for (const SlotSchema& slot : *slots) {
        if (slot.optional && choose.below(2) == 0) continue;
        text += fmt::format(" {}={}", slot.name,
                            Chooser::list(slot.list ? choose.below(4) : 1,
                                          [&] { return std::string(choose.among(kNames)); }));
      }
      if (slots == &schema.inputs) text += " ->";
    }
    text += choose.attributes(schema);
    text += fmt::format(" op_role={} op_role_var=['w','w@GRAD']\n", choose.below(3));
  }
  return sketch(text + fetch);
}

std::string strangePir(Chooser& choose) {
  std::string text = fmt::format("p -> 1:{} | w\n", choose.tensor());
  text += fmt::format("data -> 2:{} | name='x' shape=dims:[] dtype=dtype:float32 place=place\n",
                      choose.tensor());
  text += fmt::format("full_int_array -> 3:int64[2] | value={} dtype=dtype:int64 place=place\n",
                      choose.attribute(AttributeType::Longs));
  text +=
      fmt::format("full -> 4:int64[1] | shape=dims:[1] value={}.0 dtype=dtype:int64 place=place\n",
                  choose.integer(true));
  text += "builtin.combine 1 2 -> 5:vec:float32[2]+float32[2]\n";
  std::size_t last = 5;
  std::size_t depth = 0;
  for (std::size_t count = 0; count < kMostStrangeOps && !choose.exhausted(); ++count) {
    if (choose.below(16) == 15) {
      text +=
          fmt::format("while {0} {0} -> {1}:{2}\n{{ -{1}:{2}\n", last, last + 1, choose.tensor());
      ++last;
      ++depth;
    }
    const OpSchema schema = chooseOp(choose, true);
    if (!schema.type.starts_with("pd_op.")) continue;
    text += schema.type.substr(schema.type.find('.') + 1);
    for (std::size_t i = 0; i < schema.inputs.size(); ++i)
      text += fmt::format(" {}", choose.below(last + 1));
    text += " ->";
    for (const SlotSchema& slot : schema.outputs)
      text += fmt::format(" {}:{}{}", ++last, slot.list ? "vec:" : "", choose.tensor());
    text += choose.attributes(schema) + "\n";
  }
  for (; depth > 0; --depth) text += fmt::format("cf.yield {0} {0}\n}}\n", last);
  return sketchPir(text + fmt::format("fetch {} -> 999:float32[] | name='y' col=0", last));
}

}  // namespace

std::string strangeProgram(std::string_view choices) {
  Chooser choose(choices);
  return choose.below(2) == 0 ? strangeProgramDesc(choose) : strangePir(choose);
}

}  // namespace proglint::testing
