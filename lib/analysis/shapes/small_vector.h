#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <vector>

namespace proglint::shapes {

/// A list that allocates only when it is longer than shapes usually are.
template <class T>
class SmallVector {
 public:
  SmallVector() = default;
  SmallVector(std::span<const T> values) { append(values); }
  SmallVector(std::initializer_list<T> values) { append({values.begin(), values.size()}); }

  static SmallVector repeated(std::size_t count, T value) {
    SmallVector list;
    for (std::size_t i = 0; i < count; ++i) list.add(value);
    return list;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  T* begin() { return size_ > kInline ? spilled_.data() : inline_.data(); }
  T* end() { return begin() + size_; }
  const T* begin() const { return size_ > kInline ? spilled_.data() : inline_.data(); }
  const T* end() const { return begin() + size_; }
  T& operator[](std::size_t index) { return begin()[index]; }
  const T& operator[](std::size_t index) const { return begin()[index]; }
  T& back() { return begin()[size_ - 1]; }
  [[nodiscard]] std::span<const T> view() const { return {begin(), size_}; }

  void add(T value) {
    if (size_ == kInline) spilled_.assign(inline_.begin(), inline_.end());
    if (size_ < kInline) {
      inline_[size_] = value;
    } else {
      spilled_.push_back(value);
    }
    ++size_;
  }

  void append(std::span<const T> values) {
    for (const T& value : values) add(value);
  }

  void insert(std::size_t index, T value) {
    add(value);
    std::rotate(begin() + index, end() - 1, end());
  }

 private:
  static constexpr std::size_t kInline = 6;

  std::size_t size_ = 0;
  std::array<T, kInline> inline_{};
  std::vector<T> spilled_;
};

}  // namespace proglint::shapes
