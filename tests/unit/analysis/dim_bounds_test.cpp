#include <algorithm>
#include <random>
#include <vector>

#include "analysis/shapes/dim.h"
#include "tests/testing/catch.h"

namespace proglint::testing {
namespace {

using shapes::Dim;

/// What proglint knows of a number, and what it turns out to be.
struct Guessed {
  Dim dim;
  std::int64_t real = 0;
};

Dim unknownUpTo(std::int64_t most, std::uint64_t salt) {
  return Dim::unknown(shapes::Origin(shapes::Cause::Data), salt).within(most);
}

Guessed combinedBy(std::size_t operation, const Guessed& a, const Guessed& b) {
  if (operation == 0) return {a.dim - b.dim, a.real - b.real};
  if (operation == 1) return {a.dim * b.dim, a.real * b.real};
  if (operation == 2) return {smaller(a.dim, b.dim), std::min(a.real, b.real)};
  if (operation == 3) return {larger(a.dim, b.dim), std::max(a.real, b.real)};
  if (operation == 4 && b.real != 0) return {a.dim / b.dim, a.real / b.real};
  if (operation == 5 && b.real != 0 && a.real % b.real == 0)
    return {exactQuotient(a.dim, b.dim), a.real / b.real};
  return {a.dim + b.dim, a.real + b.real};
}

TEST_CASE("Arithmetic passes bounds on", "[shapes]") {
  const Dim n = unknownUpTo(100, 1);
  const Dim m = unknownUpTo(7, 2);
  CHECK((n * 4 + m).most() == 407);
  CHECK((n * m).most() == 700);
  CHECK((Dim(50) - n).most() == 50);
  CHECK(((n + 1) / 2).most() == 50);
  CHECK(smaller(n, 30).most() == 30);
  CHECK(isBelow(100, n) == false);
  CHECK(isBelow(n, 101) == true);
  CHECK(!isBelow(99, n));
  CHECK(!(n + Dim::unknown(shapes::Origin(shapes::Cause::Data), 3)).most());
}

TEST_CASE("No number exceeds its bound", "[shapes]") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto below = [&](std::int64_t limit) {
    return static_cast<std::int64_t>(random()) % limit;
  };
  int bounded = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::vector<Guessed> numbers;
    for (std::uint64_t i = 0; i < 3; ++i) {
      const std::int64_t most = below(9);
      const std::int64_t constant = below(12) - 4;
      numbers.push_back({unknownUpTo(most, i), below(2) == 0 ? most : below(most + 1)});
      numbers.push_back({constant, constant});
    }
    for (int step = 0; step < 4; ++step) {
      const Guessed first = numbers[random() % numbers.size()];
      const Guessed second = numbers[random() % numbers.size()];
      const Guessed result = combinedBy(random() % 7, first, second);
      numbers.push_back(result);
      bounded += result.dim.bounded() ? 1 : 0;
      const bool holds = result.real <= result.dim.most().value_or(result.real) &&
                         (result.real >= 0 || !result.dim.neverNegative());
      if (!holds) FAIL("trial " << trial << ", step " << step);
    }
  }
  CHECK(bounded > 5000);
}

}  // namespace
}  // namespace proglint::testing
