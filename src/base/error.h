#pragma once

#include <fmt/format.h>

#include <exception>
#include <string>
#include <string_view>
#include <utility>

namespace mastic {

enum class ErrorKind {
  kBadInput,
  /// SQL that cannot be parsed.
  kSyntax,
  /// A query whose names or types do not fit.
  kAnalysis,
  /// The user's own function raised.
  kCallback,
  kUnsupported,
  kNotFound,
  kAlreadyExists,
  kConflict,
  /// Storage, the network or a database failed.
  kIo,
  /// A write may or may not have been published.
  kOutcomeUnknown,
  /// The user asked the run to stop.
  kStopped,
};

/// The one exception for everything that is not a bug of ours. It reads "where: what. hint".
class Error : public std::exception {
 public:
  Error(ErrorKind kind, std::string message) : kind_(kind), message_(std::move(message)) {}

  /// A copy that says where the fault is: a file and line, a column, a table.
  Error At(std::string_view place) const {
    Error placed(kind_, fmt::format("{}: {}", place, message_));
    placed.has_place_ = true;
    return placed;
  }
  /// A copy that says what to do about it, in whole sentences.
  Error Hint(std::string_view hint) const {
    Error hinted = *this;
    hinted.message_ += fmt::format("{} {}", message_.ends_with('.') ? "" : ".", hint);
    return hinted;
  }

  ErrorKind kind() const { return kind_; }
  bool has_place() const { return has_place_; }
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  ErrorKind kind_;
  std::string message_;
  bool has_place_ = false;
};

/// Makes errors of one kind from a format string.
template <ErrorKind kKind>
struct ErrorFactory {
  template <typename... Args>
  Error operator()(fmt::format_string<Args...> format, Args&&... args) const {
    return {kKind, fmt::format(format, std::forward<Args>(args)...)};
  }
};

// NOLINTBEGIN(readability-identifier-naming): these are called like functions.
inline constexpr ErrorFactory<ErrorKind::kBadInput> BadInput;
inline constexpr ErrorFactory<ErrorKind::kSyntax> BadSyntax;
inline constexpr ErrorFactory<ErrorKind::kAnalysis> BadQuery;
inline constexpr ErrorFactory<ErrorKind::kUnsupported> Unsupported;
inline constexpr ErrorFactory<ErrorKind::kNotFound> NotFound;
inline constexpr ErrorFactory<ErrorKind::kAlreadyExists> AlreadyExists;
inline constexpr ErrorFactory<ErrorKind::kConflict> Conflict;
inline constexpr ErrorFactory<ErrorKind::kIo> IoError;
inline constexpr ErrorFactory<ErrorKind::kOutcomeUnknown> OutcomeUnknown;
// NOLINTEND(readability-identifier-naming)

}  // namespace mastic
