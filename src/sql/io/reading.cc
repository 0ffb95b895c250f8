#include "sql/io/reading.h"

#include <nlohmann/json.hpp>
#include <numeric>

#include "engine/connectors.h"
#include "engine/files/file_source.h"
#include "engine/pass.h"
#include "eval/partition_filter.h"
#include "formats/spark/spark_formats.h"
#include "frame/merge.h"
#include "sql/io/file_listing.h"
#include "sql/results.h"
#include "sql/table.h"
#include "storage/uri.h"

namespace mastic {
namespace {

using Format = std::shared_ptr<const ReadFormat>;

Location LocationOfFolder(const FileListing::Folder& folder, const Names& keys,
                          const Format& format) {
  Location location{.uri = folder.files.front().uri, .format = format, .listed = folder.files};
  for (size_t i = 0; i < keys.size(); ++i)
    location.partition.emplace_back(keys[i], folder.values[i]);
  return location;
}

std::vector<Location> WithoutKeys(const FileListing& listing, const Format& format) {
  std::vector<Location> locations;
  locations.reserve(listing.folders.size());
  for (const FileListing::Folder& folder : listing.folders)
    locations.push_back(LocationOfFolder(folder, {}, format));
  return locations;
}

class FileTable : public Table {
 public:
  FileTable(Session& session, std::string name, FileListing listing, Format format, Field schema)
      : session_(session),
        name_(std::move(name)),
        listing_(std::move(listing)),
        format_(std::move(format)),
        schema_(std::move(schema)) {}

  std::string name() const override { return name_; }
  const Field& schema() const override { return schema_; }
  size_t stored_columns() const override { return schema_.children.size() - listing_.keys.size(); }

  FramePtr Open(const Terms& tests, const std::vector<ColumnId>& ids) override {
    const auto first_key = static_cast<int>(stored_columns());
    PartitionFilter filter(
        MakeSchema({schema_.children.begin() + first_key, schema_.children.end()}));
    filter.AddTests(tests, {ids.begin() + first_key, ids.end() - 1});
    std::vector<int32_t> folders(listing_.folders.size());
    std::iota(folders.begin(), folders.end(), 0);
    if (!filter.passes_all()) {
      std::vector<Column> values(listing_.keys.size(), MakeColumn(Scalar(Kind::kString)));
      for (const FileListing::Folder& folder : listing_.folders) {
        for (size_t i = 0; i < values.size(); ++i) values[i].PushBytes(folder.values[i]);
      }
      folders = filter.Passing(values);
    }
    // One source for the same files, so that the report counts them once.
    const std::scoped_lock lock(mutex_);
    if (!last_ || folders != last_folders_) {
      FileSourceSettings settings{.name = name_, .declared_schema = schema_};
      for (const int32_t folder : folders)
        settings.locations.push_back(
            LocationOfFolder(listing_.folders[folder], listing_.keys, format_));
      last_ = std::make_shared<Frame>(MakeFileSource(session_, "", std::move(settings)));
      last_folders_ = std::move(folders);
    }
    return last_;
  }

 private:
  Session& session_;
  std::string name_;
  FileListing listing_;
  Format format_;
  Field schema_;
  std::mutex mutex_;
  FramePtr last_;
  std::vector<int32_t> last_folders_;
};

Error CannotInfer(const std::string& format) {
  return BadQuery(
             "[UNABLE_TO_INFER_SCHEMA] Unable to infer schema for {}: there are no files with any",
             format)
      .Hint("Give the schema.");
}

/// That of the first file that declares one.
Field FirstSchema(FileSet& files) {
  for (size_t i = 0; i < files.objects().size(); ++i) {
    if (auto schema = files.DeclaredSchema(i)) return *schema;
  }
  return MakeSchema();
}

Field FindSchema(Session& session, const ReadCall& call, const FileListing& listing) {
  if (call.format == "text") return MakeSchema({MakeField("value", Kind::kString)});
  if (listing.folders.empty()) throw CannotInfer(call.format);
  if (DeclaresTypes(call.format)) {
    FileSet files(session, WithoutKeys(listing, MakeSparkReadFormat(call.format, call.options,
                                                                    MakeSchema())));
    std::vector<size_t> all(call.options.Flag("mergeSchema") ? files.objects().size() : 0);
    std::iota(all.begin(), all.end(), 0);
    const Field schema = all.empty() ? FirstSchema(files) : files.MergedSchema(all);
    if (schema.children.empty()) throw CannotInfer(call.format);
    for (const Field& column : schema.children) {
      if (Holds(column, Kind::kChoice))
        throw BadQuery("[CANNOT_MERGE_SCHEMAS] The files differ in the type of the column {}",
                       column.name);
    }
    return schema;
  }
  const std::unique_ptr<SchemaFinder> finder = MakeSchemaFinder(call.format, call.options);
  FileSet files(session, WithoutKeys(listing, finder->format()));
  if (finder->NeedsRows(call.format == "csv" ? FirstSchema(files) : MakeSchema())) {
    const Frame rows(
        MakeFileSource(session, "", {.locations = WithoutKeys(listing, finder->format())}));
    RunPass(rows, *rows.source().Plan({}), {.label = "finding the schema"});
  }
  return finder->schema();
}

}  // namespace

std::string SparkFormatName(const std::string& format) {
  std::string name = Lower(format.substr(format.rfind('.') + 1));
  if (IsAmong(name, "csv json parquet orc avro text jdbc")) return name;
  throw Unsupported("The format {} is not supported", format)
      .Hint(
          "The formats are csv, json, parquet, orc, avro, text and jdbc. For others, run with "
          "--engine spark.");
}

void AddSessionOptions(const SqlContext& context, Options& options) {
  options.MergeDefaults(
      {{"timeZone", context.settings()->zone->name()},
       {"timeParserPolicy", *context.Get("spark.sql.legacy.timeParserPolicy")},
       {"mergeSchema", *context.Get("spark.sql.parquet.mergeSchema")},
       {"ignoreNullFields", *context.Get("spark.sql.jsonGenerator.ignoreNullFields")},
       {"maxRecordsPerFile", *context.Get("spark.sql.files.maxRecordsPerFile")},
       {"partitionOverwriteMode", *context.Get("spark.sql.sources.partitionOverwriteMode")}});
}

Relation ReadDatabase(SqlContext& context, const Json& options) {
  return FromFrame(std::make_shared<Frame>(OpenSource(
      context.session(), {{"connection_type", "jdbc"}, {"options", Json::array({options})}})));
}

Relation ReadFiles(SqlContext& context, ReadCall call) {
  Session& session = context.session();
  AddSessionOptions(context, call.options);
  if (call.options.Has("path")) call.paths.push_back(call.options.Text("path"));
  if (call.paths.empty() && !call.schema) throw BadQuery("No path is given to read");
  FileListing listing = ListFiles(session, call.paths, call.options);
  call.options.Set("basePath", "");
  const Field given = AllNullable(call.schema ? *call.schema : FindSchema(session, call, listing));
  Field stored = given;
  std::erase_if(stored.children, [&](const Field& column) {
    return std::ranges::count(listing.keys, Lower(column.name), Lower) > 0;
  });
  Field schema = stored;
  const bool infers_keys = EqualsIgnoringCase(
      *context.Get("spark.sql.sources.partitionColumnTypeInference.enabled"), "true");
  for (size_t i = 0; i < listing.keys.size(); ++i) {
    const int place = call.schema ? FindIgnoringCase(given, listing.keys[i]) : -1;
    schema.children.push_back(Named(listing.keys[i], place >= 0    ? given.children[place]
                                                     : infers_keys ? InferKeyType(listing, i)
                                                                   : Scalar(Kind::kString)));
  }
  std::set<std::string> names;
  for (const Field& column : schema.children) {
    if (!names.insert(context.settings()->case_sensitive ? column.name : Lower(column.name)).second)
      throw BadQuery("[COLUMN_ALREADY_EXISTS] The files have two columns named {}", column.name)
          .Hint("Set spark.sql.caseSensitive, or give a schema.");
  }
  const Format format = MakeSparkReadFormat(call.format, call.options,
                                            call.format == "csv" && !call.schema ? given : stored);
  call.options.Accept({"basePath", "ignoreCorruptFiles", "ignoreMissingFiles", "datetimeRebaseMode",
                       "int96RebaseMode"});
  session.NoteUnused(call.options);
  const std::string name =
      call.paths.empty()
          ? "no paths"
          : NormalUri(call.paths[0]) +
                (call.paths.size() > 1 ? " and " + Counted(std::ssize(call.paths) - 1, "more path")
                                       : "");
  return ReadTable(std::make_shared<FileTable>(session, name, std::move(listing), format, schema),
                   schema);
}

}  // namespace mastic
