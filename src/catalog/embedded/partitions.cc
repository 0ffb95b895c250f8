#include "base/hash.h"
#include "base/text.h"
#include "catalog/embedded/partition_store.h"
#include "catalog/table_format.h"

namespace mastic {
namespace {

/// Changes the partitions of the table that a request names. A change that fails does nothing.
class Partitions : public PartitionStore {
 public:
  Partitions(Transaction& transaction, const Json& request)
      : PartitionStore(transaction, LoadNamedTable(transaction, request)) {}

  void Create(const PartitionInput& input) {
    if (!Insert(Prepare(input, now_))) throw Exists(input);
  }

  /// `parent[member]` holds the values.
  StoredPartition Get(const Json& parent, const char* member) {
    const Json& values = RequiredList(parent, member, kMostKeys);
    if (auto partition = Find(values)) return std::move(*partition);
    throw NotFound("The partition {} is not in the catalog", values.dump());
  }

  void Update(const Json& change) {
    const StoredPartition old = Get(change, "PartitionValueList");
    Json document = RequiredObject(change, "PartitionInput");
    document.emplace("Values", change["PartitionValueList"]);
    const PartitionInput input = CutPartitionInput(document);
    const StoredPartition changed = Prepare(input, Document(old, false)["CreationTime"]);
    if (changed.key != old.key && Find(input.values)) throw Exists(input);
    Delete(old);
    Insert(changed);
  }

  Json Done(Json reply = Json::object()) {
    Finish();
    return reply;
  }

 private:
  static constexpr size_t kMostKeys = 100;

  static Error Exists(const PartitionInput& input) {
    return AlreadyExists("The partition {} already exists", Json(input.values).dump());
  }

  double now_ = NowSeconds();
};

Json CreatePartition(Transaction& transaction, const Json& request) {
  Partitions partitions(transaction, request);
  partitions.Create(CutPartitionInput(RequiredObject(request, "PartitionInput")));
  return partitions.Done();
}

std::string BatchCreatePartition(Transaction& transaction, std::string_view request) {
  const PartitionBatch batch = CutPartitionBatch(request);
  Partitions partitions(transaction, batch.request);
  return JsonText(partitions.Done(RunBatch(
      batch.inputs, [&](const PartitionInput& input) { partitions.Create(input); },
      [](const PartitionInput& input) { return Json{{"PartitionValues", input.values}}; })));
}

Json GetPartition(Transaction& transaction, const Json& request) {
  Partitions partitions(transaction, request);
  return {{"Partition", partitions.Document(partitions.Get(request, "PartitionValues"))}};
}

Json BatchGetPartition(Transaction& transaction, const Json& request) {
  Partitions partitions(transaction, request);
  Json found = Json::array();
  for (const Json& item : RequiredList(request, "PartitionsToGet", 1000)) {
    if (const auto partition = partitions.Find(item.at("Values")))
      found.push_back(partitions.Document(*partition));
  }
  return {{"Partitions", std::move(found)}, {"UnprocessedKeys", Json::array()}};
}

std::string GetPartitions(Transaction& transaction, std::string_view text) {
  const Json request = ParseRequest(text);
  const Json segment = request.value("Segment", Json::object());
  const int64_t segments = segment.value("TotalSegments", 1);
  const int64_t number = segment.value("SegmentNumber", 0);
  if (segments > 10 || number < 0 || number >= segments)
    throw BadInput("The Segment must be one of at most 10");
  const Page page(request, 1000);
  std::optional<std::string> last = FromHex(page.after());
  if (!last) throw BadInput("The NextToken is not from GetPartitions");
  const bool with_columns = !request.value("ExcludeColumnSchema", false);

  Partitions partitions(transaction, request);
  PartitionFilter filter(PartitionKeysOf(partitions.table().document));
  filter.AddGlueExpression(request.value("Expression", ""));
  std::string reply = R"({"Partitions":[)";
  size_t count = 0;
  VisitPartitions(
      transaction, partitions.table().id, filter, *last, [&](const StoredPartition& partition) {
        if (segments > 1 && static_cast<int64_t>(HashBytes(partition.key) % segments) != number)
          return true;
        if (++count > page.size()) return false;
        if (count > 1) reply += ',';
        partitions.AppendText(partition, with_columns, reply);
        if (count == 1) reply.reserve(std::min<size_t>(reply.size(), 4096) * page.size());
        *last = partition.key;
        return true;
      });
  reply += count > page.size() ? fmt::format(R"(],"NextToken":"{}"}})", ToHex(*last)) : "]}";
  return reply;
}

Json UpdatePartition(Transaction& transaction, const Json& request) {
  Partitions partitions(transaction, request);
  partitions.Update(request);
  return partitions.Done();
}

Json BatchUpdatePartition(Transaction& transaction, const Json& request) {
  Partitions partitions(transaction, request);
  return partitions.Done(RunBatch(
      RequiredList(request, "Entries", 100), [&](const Json& item) { partitions.Update(item); },
      [](const Json& item) { return Picked(item, "PartitionValueList"); }));
}

Json DeletePartition(Transaction& transaction, const Json& request) {
  Partitions partitions(transaction, request);
  partitions.Delete(partitions.Get(request, "PartitionValues"));
  return partitions.Done();
}

Json BatchDeletePartition(Transaction& transaction, const Json& request) {
  Partitions partitions(transaction, request);
  return partitions.Done(RunBatch(
      RequiredList(request, "PartitionsToDelete", 25),
      [&](const Json& item) { partitions.Delete(partitions.Get(item, "Values")); },
      [](const Json& item) { return Json{{"PartitionValues", item.at("Values")}}; }));
}

}  // namespace

std::vector<CatalogOperation> PartitionOperations() {
  return {{"CreatePartition", CreatePartition},
          {"BatchCreatePartition", nullptr, BatchCreatePartition},
          {"GetPartition", GetPartition},
          {"BatchGetPartition", BatchGetPartition},
          {"GetPartitions", nullptr, GetPartitions},
          {"UpdatePartition", UpdatePartition},
          {"BatchUpdatePartition", BatchUpdatePartition},
          {"DeletePartition", DeletePartition},
          {"BatchDeletePartition", BatchDeletePartition}};
}

}  // namespace mastic
