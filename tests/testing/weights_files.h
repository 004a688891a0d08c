#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

namespace proglint::testing {

/// The numbers that a tensor description uses.
enum class Stored : char {
  Int64 = 3,
  Float16 = 4,
  Float32 = 5,
  Float64 = 6,
  Int8 = 21,
  BFloat16 = 22,
  Complex64 = 23,
  Float8E4M3 = 32,
  Float8E5M2 = 33,
};

template <class T>
std::string rawBytes(const std::vector<T>& values) {
  std::string bytes(values.size() * sizeof(T), '\0');
  if (!values.empty()) std::memcpy(bytes.data(), values.data(), bytes.size());
  return bytes;
}

/// What follows a record's LoD or row indices: a version, a description and the data.
inline std::string storedTensor(Stored type, const std::vector<std::int64_t>& dims,
                                const std::string& data) {
  std::string description{'\x08', static_cast<char>(type)};
  for (const std::int64_t dim : dims) {
    description += '\x10';
    auto rest = static_cast<std::uint64_t>(dim);
    for (; rest >= 0x80; rest >>= 7U) description += static_cast<char>(rest | 0x80U);
    description += static_cast<char>(rest);
  }
  return rawBytes<std::uint32_t>({0, static_cast<std::uint32_t>(description.size())}) +
         description + data;
}

/// The record of a dense tensor with no LoD.
inline std::string denseRecord(Stored type, const std::vector<std::int64_t>& dims,
                               const std::string& data) {
  return std::string(12, '\0') + storedTensor(type, dims, data);
}

inline std::string floatRecord(const std::vector<std::int64_t>& dims,
                               const std::vector<float>& values) {
  return denseRecord(Stored::Float32, dims, rawBytes(values));
}

}  // namespace proglint::testing
