#include "engine/files/file_options.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "catalog/table_format.h"
#include "frame/glue_schema.h"
#include "storage/uri.h"

namespace mastic {
namespace {

FileSourceSettings CommonSourceSettings(const Options& options) {
  options.Accept({"groupFiles", "groupSize", "useS3ListImplementation", "maxBand", "maxFilesInBand",
                  "isFailFast"});
  FileSourceSettings settings{.most_files = options.Integer("boundedFiles"),
                              .most_bytes = options.Integer("boundedSize")};
  for (const std::string& pattern : options.List("exclusions"))
    settings.files.exclusions.emplace_back(pattern);
  settings.files.excluded_classes = options.List("excludeStorageClasses");
  if (options.Has("withSchema")) {
    settings.declared_schema = ParseGlueSchema(options.Text("withSchema"));
    settings.files.conform = MakeConform(settings.declared_schema);
  }
  settings.files.uri_column = options.Text("attachFilename");
  settings.files.time_column = options.Text("attachTimestamp");
  if (settings.most_files && settings.most_bytes)
    throw BadInput("Give boundedFiles or boundedSize, not both");
  if (settings.most_files.value_or(1) < 1 || settings.most_bytes.value_or(1) < 1)
    throw BadInput("boundedFiles and boundedSize must be at least 1");
  return settings;
}

SchemaPolicy PolicyOf(const Options& options) {
  const std::string behavior = options.Text("updateBehavior", "UPDATE_IN_DATABASE");
  const bool keeps = EqualsIgnoringCase(behavior, "LOG");
  if (!keeps && !EqualsIgnoringCase(behavior, "UPDATE_IN_DATABASE")) {
    throw BadInput("updateBehavior must be UPDATE_IN_DATABASE or LOG, not {}", Excerpt(behavior));
  }
  if (!options.Flag("enableUpdateCatalog")) return SchemaPolicy::kLeave;
  return keeps ? SchemaPolicy::kKeep : SchemaPolicy::kUpdate;
}

}  // namespace

FileSourceSettings PathSourceSettings(const std::string& format, const Options& options) {
  FileSourceSettings settings = CommonSourceSettings(options);
  options.Refuse({"catalogPartitionPredicate"}, "Only from_catalog knows partitions.");
  const std::shared_ptr<const ReadFormat> reader =
      MakeReadFormat(format, options, settings.declared_schema);
  if (!options.Has("paths") && !options.Has("path")) throw BadInput("The option paths is required");
  // Glue hands Parquet and ORC to Spark's reader, which enters partition folders unasked.
  const bool recursive = options.Flag("recurse", IsAmong(Lower(format), "parquet glueparquet orc"));
  for (const std::string& path : options.List(options.Has("paths") ? "paths" : "path")) {
    settings.locations.push_back({NormalUri(path), recursive, reader, {}});
  }
  const size_t count = settings.locations.size();
  settings.name = count == 0 ? "no paths" : settings.locations[0].uri;
  if (count > 1) settings.name += " and " + Counted(static_cast<int64_t>(count) - 1, "more path");
  return settings;
}

FileSourceSettings TableSourceSettings(Catalog& catalog, const Json& table,
                                       const std::string& format, Options& options,
                                       PartitionFilter filter) {
  filter.AddGlueExpression(options.Text("catalogPartitionPredicate"));
  const Options script_options = options;
  options.MergeDefaults(OptionsOf(table));
  FileSourceSettings settings = CommonSourceSettings(options);
  settings.name = TableName(table);
  const Field columns = settings.files.conform ? settings.declared_schema : ColumnsOf(table);
  const Field keys = PartitionKeysOf(table);
  settings.declared_schema = columns;
  const std::shared_ptr<const ReadFormat> reader = MakeReadFormat(format, options, columns);
  // A table means all the files below its location, as it does in Athena.
  const bool recursive = options.Flag("recurse", true);
  if (keys.children.empty()) {
    settings.locations.push_back({NormalUri(LocationOf(table)), recursive, reader, {}});
    return settings;
  }
  for (const Field& key : keys.children)
    settings.declared_schema.children.push_back(MakeField(key.name, Kind::kString));
  for (const Json& partition : catalog.FindPartitions(table, filter)) {
    const std::vector<std::string> values = partition.at("Values");
    Location location{PartitionUri(table, partition), recursive, reader, {}};
    if (const std::string own = ClassificationOf(partition);
        !own.empty() && own != ClassificationOf(table)) {
      Options own_options = script_options;
      own_options.MergeDefaults(OptionsOf(partition));
      location.format = MakeReadFormat(own, own_options, columns);
    }
    for (size_t i = 0; i < values.size(); ++i)
      location.partition.emplace_back(keys.children.at(i).name, values[i]);
    settings.locations.push_back(std::move(location));
  }
  return settings;
}

FileSinkSettings SinkSettings(Catalog& catalog, const std::string& database,
                              const std::string& name, std::optional<Json> table,
                              const std::string& format, Options& options) {
  FileSinkSettings settings{.path = options.Text("path", table ? LocationOf(*table) : ""),
                            .partition_keys = options.List("partitionKeys")};
  if (settings.path.empty()) throw BadInput("The option path is required");
  const SchemaPolicy policy = name.empty() ? SchemaPolicy::kLeave : PolicyOf(options);
  if (table && settings.partition_keys.empty())
    settings.partition_keys = ChildNames(PartitionKeysOf(*table));
  if (table || policy != SchemaPolicy::kLeave) {
    if (!table) table = catalog.FindTable(database, name);
    settings.table = {database, name, table ? policy : SchemaPolicy::kUpdate,
                      table ? ColumnsOf(*table) : MakeSchema()};
  }
  if (table) options.MergeDefaults(OptionsOf(*table));
  // Avro's dates and decimals must have the types that the table has for them.
  if (settings.table) options.MergeDefaults({{"version", "1.12"}});
  for (const std::string& key : settings.partition_keys) {
    if (key.empty() || key.starts_with('.') ||
        std::ranges::count(settings.partition_keys, Lower(key), Lower) > 1) {
      throw BadInput(
          "{} cannot be a partition key: it is empty, repeated, or would make a hidden folder",
          Excerpt(key));
    }
  }
  if (options.Has("replacesRows")) settings.replaces_rows = options.Flag("replacesRows");
  options.Refuse({"maxRecordsPerFile"}, "Use repartition to choose the number of files.");
  settings.format = MakeWriteFormat(format, options);
  return settings;
}

}  // namespace mastic
