#include "catalog/table_update.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/options.h"
#include "base/text.h"
#include "catalog/partition_path.h"
#include "catalog/table_format.h"
#include "frame/scalar_cast.h"
#include "frame/type_names.h"
#include "storage/uri.h"

namespace mastic {
namespace {

Json ColumnJson(const Field& column) {
  const bool untyped = column.kind == Kind::kNull || column.kind == Kind::kChoice;
  return {{"Name", Lower(column.name)}, {"Type", untyped ? "string" : HiveTypeName(column)}};
}

std::string PartitionLocation(const TableUpdate& update, const std::vector<std::string>& values) {
  return NormalUri(update.location) + PartitionPath(ChildNames(update.partition_keys), values);
}

Json NewTable(const TableUpdate& update) {
  Json table = {{"DatabaseName", update.database},
                {"Name", update.table},
                {"TableType", update.is_managed ? "MANAGED_TABLE" : "EXTERNAL_TABLE"},
                {"PartitionKeys", Json::array()}};
  table["Parameters"] = {{"CreatedByJob", update.job}, {"CreatedByJobRun", update.run}};
  for (const Field& key : update.partition_keys.children)
    table["PartitionKeys"].push_back(ColumnJson(key));
  return table;
}

void CheckLayout(const Json& table, const TableUpdate& update) {
  const std::string table_keys = Join(ChildNames(PartitionKeysOf(table)));
  const std::string write_keys = Join(ChildNames(update.partition_keys));
  if (!EqualsIgnoringCase(table_keys, write_keys)) {
    throw BadInput("The table is partitioned by [{}], but the write by [{}]", table_keys,
                   write_keys)
        .Hint("Give the table's keys, in their order, as partitionKeys.");
  }
  if (ClassificationOf(table) != update.classification) {
    throw BadInput("The table holds {}, but the write is {}", ClassificationOf(table),
                   update.classification)
        .Hint("Write in the table's format, or to another table.");
  }
  if (write_keys.empty() && NormalUri(LocationOf(table)) != NormalUri(update.location)) {
    throw BadInput("The table is at {}, so it would not show files written to {}",
                   LocationOf(table), update.location)
        .Hint("Write to the table's location, or to another table.");
  }
  if (update.classification != "csv" || update.read_options.empty()) return;
  Options options;
  options.Merge(OptionsOf(table));
  if (ReplaceAll(options.Text("separator", ","), "\\t", "\t") !=
          update.read_options.at("separator") ||
      options.Text("quoteChar", "\"") != update.read_options.at("quoteChar") ||
      options.Flag("writeHeader") != update.read_options.contains("skip.header.line.count")) {
    throw BadInput("The write's separator, quoteChar or writeHeader differs from the table's")
        .Hint("Leave them out, to use the table's.");
  }
}

/// Changes `table` so that it covers the update, and says how.
std::vector<std::string> Alter(const TableUpdate& update, bool is_new, Json& table) try {
  if (ClassificationOf(table).empty())
    DescribeFormat(update.classification, update.read_options, table);
  if (LocationOf(table).empty()) {
    table["StorageDescriptor"]["Location"] = StoredLocation(update.location);
  }
  CheckLayout(table, update);
  if (update.read_options.contains("multiLine")) table["Parameters"]["multiLine"] = "true";
  const Field old = ColumnsOf(table);
  const SchemaFit fit =
      FitSchema(update.columns, old, update.classification,
                update.update_schema || is_new ? SchemaPolicy::kUpdate : SchemaPolicy::kKeep);
  Json& columns = table["StorageDescriptor"]["Columns"];
  if (columns.is_null()) columns = Json::array();
  for (size_t i = 0; i < fit.table_columns.children.size(); ++i) {
    const Field& column = fit.table_columns.children[i];
    if (i >= old.children.size()) {
      columns.push_back({{"Name", column.name}, {"Type", HiveTypeName(column)}});
    } else if (column != old.children[i]) {
      columns[i]["Type"] = HiveTypeName(column);
    }
  }
  return is_new ? std::vector<std::string>{"created the table"} : fit.changes;
} catch (const Error& error) {
  throw error.At(update.database + "." + update.table);
}

/// Returns the table as it then is.
Json StoreTable(Catalog& catalog, const TableUpdate& update, UpdateResult& result) {
  const std::optional<Json> old = catalog.FindTable(update.database, update.table);
  Json table = old ? *old : NewTable(update);
  result.changes = Alter(update, !old, table);
  if (old && table == *old) return table;
  catalog.PutTable(update.database, table);
  return table;
}

/// Calls `call` with lists of up to `size` partitions, each made by `make`.
template <typename Make, typename Call>
void InBatches(const TableUpdate& update, size_t size, Make make, Call call) {
  for (size_t first = 0; first < update.partitions.size(); first += size) {
    Json items = Json::array();
    for (size_t i = first; i < std::min(first + size, update.partitions.size()); ++i)
      items.push_back(make(update.partitions[i]));
    call(std::move(items));
  }
}

void CheckPartitions(Catalog& catalog, const Json& table, const TableUpdate& update) {
  const Field keys = PartitionKeysOf(table);
  const auto check_values = [&](const std::vector<std::string>& values) {
    for (size_t i = 0; i < values.size(); ++i) {
      const Field& key = keys.children[i];
      Column parsed = MakeColumn(key);
      if (ValueWidth(key.kind) > 0 && values[i] != kNullPartition &&
          PushFromText(values[i], parsed) != CastOutcome::kConverted) {
        throw BadInput("The partition key {} is {}, but the frame holds {}", key.name,
                       HiveTypeName(key), Excerpt(values[i]))
            .At(TableName(table));
      }
    }
    return Json{{"Values", values}};
  };
  InBatches(update, 1000, check_values, [&](Json items) {
    const Json reply = catalog.Call("BatchGetPartition", {{"DatabaseName", update.database},
                                                          {"TableName", update.table},
                                                          {"PartitionsToGet", std::move(items)}});
    for (const Json& partition : reply.at("Partitions")) {
      const std::string location = PartitionLocation(update, partition.at("Values"));
      if (!LocationOf(partition).empty() && NormalUri(LocationOf(partition)) == location) continue;
      throw BadInput("The partition {} is at {}, so it would not show files written to {}",
                     partition["Values"].dump(), LocationOf(partition), location)
          .At(TableName(table))
          .Hint("Move or delete that partition in the catalog.");
    }
  });
}

}  // namespace

Json UpdateToJson(const TableUpdate& update) {
  return {{"database", update.database},
          {"table", update.table},
          {"update_schema", update.update_schema},
          {"location", update.location},
          {"classification", update.classification},
          {"read_options", update.read_options},
          {"columns", FieldToJson(update.columns)},
          {"partition_keys", FieldToJson(update.partition_keys)},
          {"partitions", update.partitions},
          {"replaces_table", update.replaces_table},
          {"is_managed", update.is_managed},
          {"dropped_partitions", update.dropped_partitions},
          {"job", update.job},
          {"run", update.run}};
}

TableUpdate UpdateFromJson(const Json& json) {
  return {json.at("database"),
          json.at("table"),
          json.at("update_schema"),
          json.at("location"),
          json.at("classification"),
          json.at("read_options"),
          FieldFromJson(json.at("columns")),
          FieldFromJson(json.at("partition_keys")),
          json.at("partitions"),
          json.at("job"),
          json.at("run"),
          json.value("replaces_table", false),
          json.value("is_managed", false),
          json.value("dropped_partitions", Json::array())};
}

void CheckUpdate(Catalog& catalog, const TableUpdate& update) {
  std::optional<Json> old = catalog.FindTable(update.database, update.table);
  if (update.replaces_table) old.reset();
  if (update.table.empty() || update.table.size() > 255)
    throw BadInput("A table's name must have 1 to 255 characters");
  Json table = old ? *old : NewTable(update);
  Alter(update, !old, table);
  for (const Field& column : ColumnsOf(table).children) {
    if (column.name.empty() || column.name.size() > 255) {
      throw BadInput("The catalog cannot hold a column named {}", Excerpt(column.name))
          .Hint("Rename it with ApplyMapping.");
    }
  }
  if (old) CheckPartitions(catalog, table, update);
}

UpdateResult ApplyUpdate(Catalog& catalog, const TableUpdate& update) {
  if (update.replaces_table && catalog.FindTable(update.database, update.table))
    catalog.Call("DeleteTable", {{"DatabaseName", update.database}, {"Name", update.table}});
  UpdateResult result;
  Json table;
  for (int attempt = 1; table.is_null(); ++attempt) {
    try {
      table = StoreTable(catalog, update, result);
    } catch (const Error& error) {
      if (!LostRace(error) || attempt == 100) throw;
    }
  }
  std::vector<std::pair<std::vector<std::string>, std::string>> partitions;
  partitions.reserve(update.partitions.size());
  for (const auto& values : update.partitions)
    partitions.emplace_back(values, PartitionLocation(update, values));
  result.partitions_added = catalog.AddPartitions(table, partitions);
  catalog.DropPartitions(table, update.dropped_partitions);
  return result;
}

bool LostRace(const Error& error) {
  return error.kind() == ErrorKind::kConflict || error.kind() == ErrorKind::kAlreadyExists;
}

}  // namespace mastic
