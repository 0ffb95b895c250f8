// Makes a table's document from the facts of its files.

#include <algorithm>
#include <set>
#include <unordered_set>

#include "base/text.h"
#include "base/utf8.h"
#include "catalog/partition_path.h"
#include "catalog/table_format.h"
#include "crawler/found_table.h"
#include "frame/merge.h"
#include "frame/type_names.h"
#include "storage/uri.h"

namespace mastic {
namespace {

using Files = std::vector<const SurveyedFile*>;
using Facts = std::vector<const FileFacts*>;
using Settings = std::map<std::string, std::string>;

/// Fields that differ only by case become one.
Field InLowerCase(const Field& type) {
  Field lowered{type, {}};
  lowered.name = Lower(type.name);
  for (const Field& child : type.children) {
    if (type.kind == Kind::kStruct) {
      MergeType(MakeSchema({InLowerCase(child)}), lowered);
    } else {
      lowered.children.push_back(InLowerCase(child));
    }
  }
  return lowered;
}

/// The one type that can show every value: the widest number, else text.
Field Settled(Field type) {
  const auto all = [&](bool (*test)(Kind)) {
    return type.kind == Kind::kChoice && std::ranges::all_of(type.children, test, &Field::kind);
  };
  if (all(IsInteger))
    return MakeField(type.name, std::ranges::max(type.children, {}, &Field::kind).kind);
  if (all([](Kind kind) { return IsInteger(kind) || IsFloating(kind); }))
    return MakeField(type.name, Kind::kDouble);
  if (all(IsTimestamp)) return MakeField(type.name, Kind::kTimestamp);
  if (type.kind == Kind::kChoice || type.kind == Kind::kNull ||
      (IsNested(type.kind) && type.children.empty()))
    return MakeField(type.name, Kind::kString);
  for (Field& child : type.children) child = Settled(std::move(child));
  return type;
}

Field TypedColumns(const Facts& all_facts) {
  Field schema = MakeSchema();
  for (const FileFacts* facts : all_facts) MergeType(InLowerCase(facts->schema), schema);
  return Settled(std::move(schema));
}

/// With quotes Athena needs OpenCSVSerde, which takes neither an empty cell nor \N as a number.
Kind KindOfCells(uint8_t marks, bool is_quoted) {
  if (!is_quoted) marks &= ~(kEmptyCell | kNullCell);
  if (marks == kBooleanCell) return Kind::kBoolean;
  if (marks != 0 && (marks & ~(kIntegerCell | kWideCell)) == 0) return Kind::kLong;
  return marks != 0 && (marks & ~(kIntegerCell | kRealCell)) == 0 ? Kind::kDouble : Kind::kString;
}

Field CsvColumns(const Facts& all_facts, bool is_quoted, const FormatHints& hints,
                 std::vector<std::string>& notes) {
  std::map<std::string, size_t> places;
  Field schema = MakeSchema();
  std::vector<uint8_t> marks;
  bool is_reordered = false;
  bool needs_places = false;
  for (const FileFacts* facts : all_facts) {
    std::set<std::string> taken;
    for (size_t i = 0; i < facts->marks.size(); ++i) {
      const std::string own = facts->schema.children.empty() ? "" : facts->schema.children[i].name;
      const std::string given = i < hints.column_names.size() ? hints.column_names[i] : own;
      const std::string name =
          UniqueColumnName(given.empty() ? fmt::format("col{}", i) : given, taken);
      const size_t place = places.try_emplace(name, marks.size()).first->second;
      if (place == marks.size()) {
        schema.children.push_back(MakeField(name, Kind::kString));
        marks.push_back(0);
      }
      marks[place] |= facts->marks[i];
      is_reordered |= place != i;
      needs_places |= name != Lower(own);
    }
  }
  if (is_reordered && needs_places)
    throw BadInput("The files' headers differ, and some have empty or repeated names")
        .Hint("Give each column a name of its own.");
  if (is_reordered)
    notes.emplace_back("The headers differ in order. Mastic reads by name, but Athena by place");
  for (size_t i = 0; i < marks.size(); ++i)
    schema.children[i].kind = KindOfCells(marks[i], is_quoted);
  return schema;
}

Settings SharedSettings(const Facts& all_facts) {
  Settings settings;
  for (const FileFacts* facts : all_facts) {
    for (const auto& [name, value] : facts->settings) {
      if (settings.try_emplace(name, value).first->second != value)
        throw BadInput("Some of its files quote their values, and others hold stray quotes");
    }
  }
  for (const FileFacts* facts : all_facts) {
    if (settings.contains("escapeChar") && facts->has_backslash &&
        !facts->settings.contains("escapeChar"))
      throw BadInput("Some of its files escape with a backslash, and others hold plain ones");
  }
  return settings;
}

void DescribeReading(const std::string& format, Settings settings, Json& table) {
  Settings options = settings;
  options["separator"] = options["delimiter"];
  const bool is_quoted = options.try_emplace("quoteChar", "-1").first->second != "-1";
  DescribeFormat(format, options, table);
  if (format == "csv") {
    settings["areColumnsQuoted"] = is_quoted ? "true" : "false";
    settings["columnsOrdered"] = "true";
    settings.erase("quoteChar");
    if (const auto escape = settings.extract("escapeChar"))
      table["StorageDescriptor"]["SerdeInfo"]["Parameters"]["escapeChar"] = escape.mapped();
  }
  table["Parameters"].update(settings);
}

/// The folders between a table's location and a file.
std::vector<std::string> FoldersOf(const SurveyedFile& file, const std::string& location) {
  const std::string_view folder = FolderOf(file.uri);
  return folder.size() <= location.size() ? std::vector<std::string>()
                                          : SplitText(folder.substr(location.size() + 1), '/');
}

/// Adds the partitions, and gives their keys: as many levels as all files with content have alike.
std::vector<std::string> AddPartitions(const std::string& location, const Files& files,
                                       FoundTable& table, std::vector<std::string>& notes) {
  std::optional<std::vector<std::string>> keys;
  std::set<std::vector<std::string>> paths;
  size_t deepest = 0;
  std::string_view last_folder;
  for (const SurveyedFile* file : files) {
    if (file->facts == nullptr && file->fault.empty()) continue;
    if (std::exchange(last_folder, FolderOf(file->uri)) == FolderOf(file->uri)) continue;
    std::vector<std::string> own;
    for (const std::string& folder : *paths.insert(FoldersOf(*file, location)).first) {
      const auto pair = ParsePartitionFolder(folder);
      own.push_back(pair ? Lower(pair->first) : fmt::format("partition_{}", own.size()));
    }
    deepest = std::max(deepest, own.size());
    if (!keys) keys = own;
    keys->erase(std::ranges::mismatch(*keys, own).in1, keys->end());
  }
  if (keys->size() < deepest)
    notes.push_back(fmt::format("Its folders are not all alike, so it has {} for {} of them",
                                Counted(std::ssize(*keys), "partition key"),
                                Counted(static_cast<int64_t>(deepest), "level")));
  std::map<std::vector<std::string>, std::string> partitions;
  for (std::vector<std::string> path : keys->empty() ? decltype(paths)() : paths) {
    path.resize(keys->size());
    const std::string folder = location + "/" + Join(path, "/") + "/";
    if (!IsUtf8(folder)) throw BadInput("The name of the folder {} is not UTF-8", Excerpt(folder));
    for (std::string& value : path) {
      if (const auto pair = ParsePartitionFolder(value)) value = pair->second;
    }
    if (const std::string& other = partitions.try_emplace(path, folder).first->second;
        other != folder)
      throw BadInput("The folders {} and {} stand for one partition", other, folder)
          .Hint("Merge them.");
  }
  table.partitions.assign(partitions.begin(), partitions.end());
  return *keys;
}

void AddStatistics(const Files& files, Json& parameters) {
  int64_t bytes = 0;
  int64_t rows = 0;
  for (const SurveyedFile* file : files) {
    bytes += file->size;
    const bool header_is_row = file->facts != nullptr && file->facts->header_in_doubt;
    rows = rows < 0 || file->rows < 0 ? -1 : rows + file->rows + (header_is_row ? 1 : 0);
  }
  parameters["objectCount"] = std::to_string(files.size());
  parameters["sizeKey"] = std::to_string(bytes);
  if (rows >= 0) parameters["recordCount"] = std::to_string(rows);
}

}  // namespace

std::string UniqueColumnName(const std::string& name, std::set<std::string>& taken) {
  const std::string stem =
      Lower(name.size() > 255 ? name.substr(0, BytesOfCharacters(name, 60)) : name);
  std::string unique = stem;
  for (int number = 2; !taken.insert(unique).second; ++number)
    unique = fmt::format("{}_{}", stem, number);
  return unique;
}

FoundTable DescribeFiles(const std::string& location, const Files& files, const CrawlSpec& spec,
                         const CrawlTarget& target, CrawlFindings& findings) {
  Facts facts;
  std::unordered_set<const FileFacts*> seen = {nullptr};
  for (const SurveyedFile* file : files) {
    if (seen.insert(file->facts).second) facts.push_back(file->facts);
  }
  const std::string& format = facts[0]->format;
  FoundTable table{
      .name = target.table.empty() ? location.substr(location.rfind('/') + 1) : target.table,
      .is_unnamed = format == "csv" && facts[0]->schema.children.empty()};
  Json& document = table.document;
  DescribeReading(format, SharedSettings(facts), document);
  Json& parameters = document["Parameters"];
  parameters.update({{"typeOfData", "file"}, {"compressionType", facts[0]->compression}});
  AddStatistics(files, parameters);

  std::vector<std::string> notes;
  Field columns = format == "csv" ? CsvColumns(facts, parameters["areColumnsQuoted"] == "true",
                                               spec.hints, notes)
                                  : TypedColumns(facts);
  if (std::ranges::any_of(facts, &FileFacts::header_in_doubt)) {
    notes.emplace_back(
        "All its values are text, so the first line counts as a row. If that is a header, crawl "
        "with --header yes, or with a CSV classifier");
  }
  const std::vector<std::string> keys = AddPartitions(location, files, table, notes);
  // A key gives the value of a column of its name, except in CSV, whose columns must keep their
  // places.
  std::erase_if(columns.children, [&](const Field& column) {
    return column.name.empty() || (format != "csv" && std::ranges::count(keys, column.name) > 0);
  });
  Json& descriptor = document["StorageDescriptor"];
  descriptor["Location"] = location + (files[0]->uri == location ? "" : "/");
  descriptor["Compressed"] = facts[0]->compression != "none";
  descriptor["Columns"] = document["PartitionKeys"] = Json::array();
  std::set<std::string> taken;
  for (const Field& column : columns.children)
    descriptor["Columns"].push_back(
        {{"Name", UniqueColumnName(column.name, taken)}, {"Type", HiveTypeName(column)}});
  for (const std::string& key : keys)
    document["PartitionKeys"].push_back(
        {{"Name", UniqueColumnName(key, taken)}, {"Type", "string"}});
  for (const std::string& note : notes)
    findings.notes.push_back(fmt::format("{}: {}", location, note));
  return table;
}

}  // namespace mastic
