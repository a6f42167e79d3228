#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace ec {

enum class ErrorKind : uint8_t { kState, kInput, kBundle, kDevice, kProfile };

// The message names the cause and the remedy, and never holds the user's text.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  ErrorKind kind() const { return kind_; }

 private:
  ErrorKind kind_;
};

}  // namespace ec
