#include "catalog/embedded/partition_input.h"

#include <simdjson.h>

#include "base/text.h"
#include "state/request.h"

namespace mastic {
namespace {

namespace ondemand = simdjson::ondemand;

void AppendMember(std::string_view key, std::string_view value, std::string& members) {
  members.append(",\"").append(key).append("\":").append(value);
}

void CutDescriptor(ondemand::object descriptor, PartitionInput& input) {
  input.has_descriptor = true;
  for (ondemand::field member : descriptor) {
    const std::string_view key = member.escaped_key();
    if (key == "Location") {
      AppendMember(key, member.value().raw_json_token(), input.location_member = "");
      member.value().get_string().value();
    } else {
      AppendMember(key, member.value().raw_json(), input.descriptor_members);
    }
  }
}

PartitionInput Cut(ondemand::object object) {
  PartitionInput input;
  for (ondemand::field member : object) {
    const std::string_view key = member.escaped_key();
    if (key == "Values") {
      ondemand::array values = member.value();
      AppendMember(key, values.raw_json(), input.members);
      values.reset().value();
      input.values.clear();
      for (const std::string_view value : values) input.values.emplace_back(value);
    } else if (key == "StorageDescriptor") {
      CutDescriptor(member.value(), input);
    } else if (IsAmong(key, "Parameters LastAccessTime LastAnalyzedTime")) {
      const Json value = ParseJson(member.value().raw_json());
      if (key == "Parameters") CheckTexts(value, "Parameters");
      if (key != "Parameters" && !value.is_number()) throw BadInput("{} must be a time", key);
      AppendMember(key, value.dump(), input.members);
    }
  }
  return input;
}

template <typename Read>
auto ReadDocument(std::string_view text, Read read) try {
  const simdjson::padded_string padded(text);
  ondemand::parser parser;
  ondemand::document document = parser.iterate(padded);
  auto result = read(document.get_object());
  if (!document.at_end()) throw simdjson::simdjson_error(simdjson::TRAILING_CONTENT);
  return result;
} catch (const simdjson::simdjson_error& error) {
  throw BadInput("The partitions cannot be read: {}", error.what());
}

}  // namespace

PartitionInput CutPartitionInput(const Json& input) { return ReadDocument(input.dump(), Cut); }

PartitionBatch CutPartitionBatch(std::string_view request) {
  return ReadDocument(request, [](ondemand::object object) {
    constexpr size_t kMostInputs = 100;
    PartitionBatch batch{Json::object()};
    bool has_list = false;
    for (ondemand::field member : object) {
      const std::string_view key = member.escaped_key();
      if (key != "PartitionInputList") {
        batch.request[key] = ParseJson(member.value().raw_json());
        continue;
      }
      has_list = true;
      for (const ondemand::object input : member.value().get_array()) {
        if (batch.inputs.size() == kMostInputs)
          throw BadInput("PartitionInputList has more items than the limit of {}", kMostInputs);
        batch.inputs.push_back(Cut(input));
      }
    }
    if (!has_list) throw BadInput("PartitionInputList is required");
    return batch;
  });
}

}  // namespace mastic
