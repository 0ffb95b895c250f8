#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>

#include "base/clock.h"
#include "base/error.h"
#include "base/json.h"

namespace mastic {

// Reading the requests of AWS's JSON APIs. Faults are kBadInput.

const Json& RequiredObject(const Json& request, const char* member);
/// A list of at most `most` items.
const Json& RequiredList(const Json& request, const char* member, size_t most);
/// A text of 1 to 255 bytes.
std::string RequiredName(const Json& request, const char* member);

/// A whole number from `least` to `most`, or `otherwise` if the member is missing.
int64_t BoundedInteger(const Json& request, const char* member, int64_t otherwise, int64_t least,
                       int64_t most);
/// Throws unless it is an object of texts.
void CheckTexts(const Json& object, std::string_view name);
/// Checks the members that are there: `texts` and `text_maps` name them, with blanks between.
void CheckMembers(const Json& object, std::string_view texts, std::string_view text_maps = "");
/// A copy with just those of the named members that it has.
Json Picked(const Json& object, std::string_view members);

/// Refuses deep nesting, and quotes nothing in its errors. Members that are null are left out.
Json ParseJson(std::string_view text);
/// The same for an object.
Json ParseRequest(std::string_view text);
/// Bytes that are not UTF-8 are replaced.
std::string JsonText(const Json& json);

/// The account that we claim to be.
inline constexpr const char* kAccountId = "000000000000";
inline double NowSeconds() { return EpochSeconds(NowMicros()); }
inline bool OnlyReads(std::string_view operation) {
  return operation.starts_with("Get") || operation.starts_with("BatchGet") ||
         operation.starts_with("List");
}

/// An error for which the API has an exception of its own, beyond that of its kind.
class NamedError : public Error {
 public:
  NamedError(std::string type, Error error) : Error(std::move(error)), type_(std::move(type)) {}
  const std::string& type() const { return type_; }

 private:
  std::string type_;
};

/// The name of the exception that Glue raises for this error.
std::string GlueErrorType(const Error& error);
ErrorKind KindOfGlueError(std::string_view type);

/// One page of a listing that is ordered by a text key.
class Page {
 public:
  /// Reads NextToken, and MaxResults, which may be at most `most`.
  Page(const Json& request, int64_t most);

  /// The last key of the page before, or "".
  const std::string& after() const { return after_; }
  size_t size() const { return size_; }
  /// Adds an item, or returns false if the page is full.
  bool Add(const std::string& key, Json item);
  /// The reply, with the items under `member`.
  Json Reply(const char* member);

 private:
  std::string after_;
  size_t size_;
  bool more_ = false;
  Json items_ = Json::array();
};

/// Runs `run_item` for each item, and lists those that fail for a reason of the caller's making.
template <typename Items, typename RunItem, typename Describe>
Json RunBatch(const Items& items, RunItem run_item, Describe describe) {
  Json errors = Json::array();
  for (const auto& item : items) {
    try {
      run_item(item);
    } catch (const Error& error) {
      Json& entry = errors.emplace_back(describe(item));
      entry["ErrorDetail"] = {{"ErrorCode", GlueErrorType(error)}, {"ErrorMessage", error.what()}};
    }
  }
  return {{"Errors", std::move(errors)}};
}

}  // namespace mastic
