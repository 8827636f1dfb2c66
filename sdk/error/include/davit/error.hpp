#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace davit {

/// Every failure that a user can act on. The message says where, what and how to mend it.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

/// What was asked for by name does not exist.
class Unknown : public Error {
 public:
  using Error::Error;
};

}  // namespace davit
