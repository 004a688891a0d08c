#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace proglint {

/// Storage for many small lists that die together. What it hands out never moves, even if it does.
class Arena {
 public:
  /// `count` default values, to be filled in.
  template <class T>
  std::span<T> make(std::size_t count) {
    T* stored = allocate<T>(count);
    std::uninitialized_value_construct_n(stored, count);
    return {stored, count};
  }

  template <class T>
  std::span<T> copy(std::span<const T> values) {
    T* stored = allocate<T>(values.size());
    std::uninitialized_copy(values.begin(), values.end(), stored);
    return {stored, values.size()};
  }

  template <class T>
  std::span<T> copy(const std::vector<T>& values) {
    return copy(std::span<const T>(values));
  }

  std::string_view copyText(std::string_view text) {
    return {copy(std::span<const char>(text)).data(), text.size()};
  }

 private:
  static constexpr std::size_t kAlignment = 8;

  template <class T>
  T* allocate(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    const std::size_t bytes = (count * sizeof(T) + kAlignment - 1) & ~(kAlignment - 1);
    if (bytes > free_.size()) grow(bytes);
    void* start = free_.data();
    free_ = free_.subspan(bytes);
    return static_cast<T*>(start);
  }

  void grow(std::size_t bytes);

  std::vector<std::unique_ptr<std::byte[]>> chunks_;
  std::span<std::byte> free_;
};

}  // namespace proglint
