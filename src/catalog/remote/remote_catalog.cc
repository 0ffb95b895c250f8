#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "catalog/catalog.h"
#include "catalog/remote/glue_client.h"
#include "eval/partition_filter.h"
#include "state/request.h"

namespace mastic {
namespace {

/// A test that holds in these ranges, or "" if Glue might read it in another way.
std::string RangeTest(const std::string& key, const std::vector<TextRange>& ranges) {
  static const RE2 kPlainName("[a-z_][a-z0-9_]*");
  static const RE2 kPlainText("[A-Za-z0-9_.: -]+");
  if (!RE2::FullMatch(key, kPlainName)) return "";
  std::vector<std::string> choices;
  for (const auto& [least, greatest] : ranges) {
    std::vector<std::string> bounds;
    if (RE2::FullMatch(least, kPlainText))
      bounds.push_back(fmt::format("{} {} '{}'", key, least == greatest ? "=" : ">=", least));
    if (RE2::FullMatch(greatest, kPlainText) && least != greatest)
      bounds.push_back(fmt::format("{} <= '{}'", key, greatest));
    if (bounds.empty()) return "";
    choices.push_back("(" + Join(bounds, " AND ") + ")");
  }
  return Join(choices, " OR ");
}

/// An Expression that lets through at least what the filter does.
std::string ExpressionFor(const PartitionFilter& filter) {
  std::string expression;
  for (size_t key = 0; key < filter.keys().children.size(); ++key) {
    const std::string test = RangeTest(filter.keys().children[key].name, filter.RangesOf(key));
    const std::string longer =
        fmt::format("{}{}({})", expression, expression.empty() ? "" : " AND ", test);
    if (!test.empty() && longer.size() <= kMaxGlueExpression) expression = longer;
  }
  return expression;
}

class RemoteCatalog : public Catalog {
 public:
  RemoteCatalog(const std::string& endpoint, bool stays_off_aws)
      : client_(endpoint, stays_off_aws) {}

  bool remote() const override { return true; }

  Json Call(const std::string& operation, const Json& request) override {
    Json reply = CallOnce(operation, request);
    if (operation != "BatchGetPartition") return reply;
    // Glue leaves keys unprocessed when it is busy, or the reply would be too large.
    for (int fruitless = 0; !reply["UnprocessedKeys"].empty();) {
      Json rest = request;
      rest["PartitionsToGet"] = reply["UnprocessedKeys"];
      Json more = CallOnce(operation, rest);
      if (more["UnprocessedKeys"].size() >= rest["PartitionsToGet"].size() && !BackOff(++fruitless))
        throw IoError("The catalog gave none of the partitions that were asked for");
      for (Json& partition : more["Partitions"])
        reply["Partitions"].push_back(std::move(partition));
      reply["UnprocessedKeys"] = more["UnprocessedKeys"];
    }
    // A list may be left out if it is empty.
    for (const char* list : {"Partitions", "UnprocessedKeys"}) {
      if (reply[list].is_null()) reply[list] = Json::array();
    }
    return reply;
  }

  std::string CallWithText(const std::string& operation, std::string_view request) override {
    return client_.Send(operation, request);
  }

  std::vector<Json> FindPartitions(const Json& table, const PartitionFilter& filter) override {
    std::vector<Json> listed = List(table, ExpressionFor(filter));
    std::ranges::sort(listed, [](const Json& left, const Json& right) {
      return left.at("Values") < right.at("Values");
    });
    std::vector<Column> values(filter.keys().children.size(),
                               MakeColumn(MakeField("", Kind::kString)));
    for (const Json& partition : listed) {
      if (partition["Values"].size() != values.size())
        throw BadInput("The partition {} does not fit its table's keys",
                       partition["Values"].dump());
      for (size_t key = 0; key < values.size(); ++key)
        values[key].PushBytes(partition["Values"][key].get<std::string>());
    }
    std::vector<Json> partitions;
    for (const int32_t row : filter.Passing(values)) partitions.push_back(std::move(listed[row]));
    return partitions;
  }

 private:
  Json CallOnce(const std::string& operation, const Json& request) const {
    Json reply = Json::parse(client_.Send(operation, request.dump()), nullptr, false);
    if (!reply.is_object()) throw IoError("The catalog's reply to {} is not JSON", operation);
    return reply;
  }

  std::vector<Json> List(const Json& table, const std::string& expression) try {
    Json request = {{"DatabaseName", table.at("DatabaseName")},
                    {"TableName", table.at("Name")},
                    {"ExcludeColumnSchema", true},
                    {"MaxResults", 1000}};
    if (!expression.empty()) request["Expression"] = expression;
    return CallAll("GetPartitions", request, "Partitions");
  } catch (const Error& error) {
    // Glue's grammar refuses keys that are named like its keywords.
    if (expression.empty() || error.kind() != ErrorKind::kBadInput) throw;
    return List(table, "");
  }

  GlueClient client_;
};

}  // namespace

std::unique_ptr<Catalog> MakeRemoteCatalog(const std::string& endpoint, bool stays_off_aws) {
  return std::make_unique<RemoteCatalog>(endpoint, stays_off_aws);
}

}  // namespace mastic
