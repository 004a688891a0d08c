#pragma once

#include <filesystem>
#include <fstream>
#include <string>

/// In one read, so that the peers spend their time on parsing.
inline std::string wholeFile(const char* path) {
  std::string bytes(std::filesystem::file_size(path), '\0');
  std::ifstream(path, std::ios::binary)
      .read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  return bytes;
}
