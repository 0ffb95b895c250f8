#include "state/request.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"

namespace mastic {
namespace {

const Json& Required(const Json& request, const char* member, Json::value_t type) {
  const auto found = request.find(member);
  if (found == request.end()) throw BadInput("{} is required", member);
  if (found->type() != type)
    throw BadInput("{} must be of type {}, not {}", member, Json(type).type_name(),
                   found->type_name());
  return *found;
}

constexpr std::array<std::pair<ErrorKind, const char*>, 7> kGlueErrors = {{
    {ErrorKind::kBadInput, "InvalidInputException"},
    {ErrorKind::kSyntax, "InvalidInputException"},
    {ErrorKind::kAnalysis, "InvalidInputException"},
    {ErrorKind::kUnsupported, "OperationNotSupportedException"},
    {ErrorKind::kNotFound, "EntityNotFoundException"},
    {ErrorKind::kAlreadyExists, "AlreadyExistsException"},
    {ErrorKind::kConflict, "ConcurrentModificationException"},
}};

/// Throws if the text nests deeply enough to overflow the stack of whoever copies it.
void CheckNesting(std::string_view text) {
  constexpr int kMostLevels = 100;
  int depth = 0;
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') quoted = !quoted;
    if (quoted) {
      i += text[i] == '\\' ? 1 : 0;
    } else if (text[i] == '}' || text[i] == ']') {
      --depth;
    } else if ((text[i] == '{' || text[i] == '[') && ++depth > kMostLevels) {
      throw BadInput("The request nests deeper than the limit of {} levels", kMostLevels);
    }
  }
}

void DropNullMembers(Json& value) {
  if (value.is_object()) {
    std::erase_if(value.get_ref<Json::object_t&>(),
                  [](const auto& member) { return member.second.is_null(); });
  }
  if (!value.is_structured()) return;
  for (Json& child : value) DropNullMembers(child);
}

}  // namespace

const Json& RequiredObject(const Json& request, const char* member) {
  return Required(request, member, Json::value_t::object);
}

const Json& RequiredList(const Json& request, const char* member, size_t most) {
  const Json& list = Required(request, member, Json::value_t::array);
  if (list.size() > most)
    throw BadInput("{} has {} items; the limit is {}", member, list.size(), most);
  return list;
}

std::string RequiredName(const Json& request, const char* member) {
  std::string name = Required(request, member, Json::value_t::string);
  if (name.empty() || name.size() > 255) throw BadInput("{} must have 1 to 255 characters", member);
  return name;
}

int64_t BoundedInteger(const Json& request, const char* member, int64_t otherwise, int64_t least,
                       int64_t most) {
  if (!request.contains(member)) return otherwise;
  const Json& value = request[member];
  if (!value.is_number_integer() || value < least || value > most)
    throw BadInput("{} must be from {} to {}", member, least, most);
  return value;
}

void CheckTexts(const Json& object, std::string_view name) {
  constexpr size_t kMostBytes = 512'000;
  if (!object.is_object()) throw BadInput("{} must be an object", name);
  for (const auto& [key, value] : object.items()) {
    if (!value.is_string() || value.get_ref<const std::string&>().size() > kMostBytes)
      throw BadInput("{} in {} must be text of at most {} characters", Excerpt(key), name,
                     kMostBytes);
  }
}

void CheckMembers(const Json& object, std::string_view texts, std::string_view text_maps) {
  if (!object.is_object()) throw BadInput("An object was expected, not {}", object.type_name());
  for (const auto& [name, value] : object.items()) {
    if (IsAmong(name, texts) && !value.is_string()) throw BadInput("{} must be text", name);
    if (IsAmong(name, text_maps)) CheckTexts(value, name);
  }
}

Json Picked(const Json& object, std::string_view members) {
  Json picked = Json::object();
  for (const auto& [name, value] : object.items()) {
    if (IsAmong(name, members)) picked[name] = value;
  }
  return picked;
}

Json ParseJson(std::string_view text) try {
  CheckNesting(text);
  Json value = Json::parse(text);
  DropNullMembers(value);
  return value;
} catch (const Json::parse_error& error) {
  // The parser's own message quotes the text, which may hold a password.
  throw BadInput("The request is not JSON; the fault is at byte {}", error.byte);
}

Json ParseRequest(std::string_view text) {
  Json request = ParseJson(text.empty() ? "{}" : text);
  if (!request.is_object()) throw BadInput("The request must be a JSON object");
  return request;
}

std::string JsonText(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string GlueErrorType(const Error& error) {
  if (const auto* named = dynamic_cast<const NamedError*>(&error)) return named->type();
  for (const auto& [kind, type] : kGlueErrors) {
    if (kind == error.kind()) return type;
  }
  return "InternalServiceException";
}

ErrorKind KindOfGlueError(std::string_view type) {
  for (const auto& [kind, name] : kGlueErrors) {
    if (name == type) return kind;
  }
  return ErrorKind::kIo;
}

Page::Page(const Json& request, int64_t most)
    : after_(request.value("NextToken", "")),
      size_(BoundedInteger(request, "MaxResults", most, 1, most)) {}

bool Page::Add(const std::string& key, Json item) {
  more_ = items_.size() == size_;
  if (more_) return false;
  after_ = key;
  items_.push_back(std::move(item));
  return true;
}

Json Page::Reply(const char* member) {
  Json reply = {{member, std::move(items_)}};
  if (more_) reply["NextToken"] = after_;
  return reply;
}

}  // namespace mastic
