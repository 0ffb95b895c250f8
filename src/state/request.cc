#include "state/request.h"

#include "base/error.h"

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

const char* GlueErrorType(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::kSyntax:
    case ErrorKind::kAnalysis:
    case ErrorKind::kBadInput: return "InvalidInputException";
    case ErrorKind::kUnsupported: return "OperationNotSupportedException";
    case ErrorKind::kNotFound: return "EntityNotFoundException";
    case ErrorKind::kAlreadyExists: return "AlreadyExistsException";
    case ErrorKind::kConflict: return "ConcurrentModificationException";
    default: return "InternalServiceException";
  }
}

Page::Page(const Json& request, int64_t most) : after_(request.value("NextToken", "")) {
  const int64_t size = request.value("MaxResults", most);
  if (size < 1 || size > most) throw BadInput("MaxResults must be from 1 to {}", most);
  size_ = size;
}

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
