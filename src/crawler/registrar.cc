#include "crawler/registrar.h"

#include <algorithm>

#include "base/hash.h"
#include "base/stop.h"
#include "base/text.h"
#include "catalog/table_format.h"
#include "catalog/table_update.h"
#include "eval/partition_filter.h"
#include "state/request.h"
#include "storage/uri.h"

namespace mastic {
namespace {

constexpr const char* kOwnerParameter = "UPDATED_BY_CRAWLER";
constexpr const char* kDeprecatedParameter = "DEPRECATED_BY_CRAWLER";
/// The parameters that a crawl sets anew. Others are the user's.
constexpr std::string_view kFoundParameters =
    "classification compressionType delimiter areColumnsQuoted columnsOrdered "
    "skip.header.line.count multiLine rowTag jsonPath exclusions recordCount";

std::string PlaceOf(const Json& table) {
  const std::string location = LocationOf(table);
  if (IsInDatabase(table)) return OptionsOf(table).value("connectionName", "") + "\n" + location;
  return IsS3(location) || location.starts_with('/') || location.starts_with("s3a:") ||
                 location.starts_with("file:")
             ? NormalUri(location)
             : location;
}

Json ColumnList(const Json& table) {
  return table.value("/StorageDescriptor/Columns"_json_pointer, Json::array());
}

size_t KeyCount(const Json& table) { return table.value("PartitionKeys", Json::array()).size(); }

const Json* Named(const Json& columns, const Json& column) {
  const auto found = std::ranges::find_if(
      columns, [&](const Json& other) { return other.at("Name") == column.at("Name"); });
  return found == columns.end() ? nullptr : &*found;
}

std::vector<std::string> Differences(const Json& old, const Json& now) {
  std::vector<std::string> differences;
  if (ClassificationOf(old) != ClassificationOf(now))
    differences.push_back("the format is " + ClassificationOf(now));
  const Json before = ColumnList(old);
  const Json after = ColumnList(now);
  for (const Json& column : after) {
    const Json* known = Named(before, column);
    if (known != nullptr && known->value("Type", "") == column.value("Type", "")) continue;
    differences.push_back(fmt::format("{} is {}{}", column.value("Name", ""),
                                      known == nullptr ? "a new " : "now ",
                                      column.value("Type", "")));
  }
  for (const Json& column : before) {
    if (Named(after, column) == nullptr)
      differences.push_back(column.value("Name", "") + " is gone");
  }
  return differences;
}

/// The table with the found format and columns. Comments and the user's parameters stay.
Json Replaced(Json table, const Json& found) {
  Json descriptor = found["StorageDescriptor"];
  const Json before = ColumnList(table);
  for (Json& column : descriptor["Columns"]) {
    if (const Json* known = Named(before, column))
      column.update(Picked(*known, "Comment Parameters"));
  }
  table["StorageDescriptor"].update(descriptor);
  for (const std::string& name : SplitText(kFoundParameters, ' ')) table["Parameters"].erase(name);
  table["Parameters"].update(found["Parameters"]);
  return table;
}

Json WithNewColumns(Json table, const FoundTable& found) {
  if (ClassificationOf(table) != ClassificationOf(found.document))
    throw BadInput("The table holds {}, but its files are {}", ClassificationOf(table),
                   ClassificationOf(found.document));
  const Json before = ColumnList(table);
  const Json keys = table.value("PartitionKeys", Json::array());
  const Json now = ColumnList(found.document);
  // Columns of CSV that the table names otherwise are its own, by place.
  const auto is_known = [&](const Json& column) { return Named(before, column) != nullptr; };
  const bool by_place =
      ClassificationOf(table) == "csv" &&
      (found.is_unnamed ||
       !std::all_of(now.begin(), now.begin() + std::min(std::ssize(now), std::ssize(before)),
                    is_known));
  for (size_t i = 0; i < now.size(); ++i) {
    if (!is_known(now[i]) && Named(keys, now[i]) == nullptr && (!by_place || i >= before.size()))
      table["StorageDescriptor"]["Columns"].push_back(now[i]);
  }
  return table;
}

}  // namespace

Registrar::Registrar(Catalog& catalog, Storage& storage, const CrawlSpec& spec,
                     std::string database, CrawlReport& report)
    : catalog_(catalog),
      storage_(storage),
      spec_(spec),
      database_(std::move(database)),
      report_(report) {
  for (Json& table : catalog.CallAll("GetTables", {{"DatabaseName", database_}}, "TableList")) {
    const std::string name = table.at("Name");
    known_places_.insert(PlaceOf(table));
    tables_[name] = std::move(table);
  }
}

void Registrar::Say(const Json& table, const std::string& text) {
  report_.log(fmt::format("{}: {}", TableName(table), text));
}

std::string Registrar::NameFor(const FoundTable& found) const {
  std::string name = Lower(spec_.table_prefix + found.name).substr(0, 128);
  std::ranges::replace_if(name, [](char c) { return !IsDigit(c) && !IsLetter(c); }, '_');
  const std::string place = PlaceOf(found.document);
  const std::string longer = fmt::format("{}_{:016x}", name, HashBytes(place));
  const bool is_taken = tables_.contains(name) && PlaceOf(tables_.at(name)) != place;
  return is_taken || tables_.contains(longer) ? longer : name;
}

Json Registrar::Changed(const Json& old, const FoundTable& found) {
  Json table = old;
  if (table.contains("Parameters")) table["Parameters"].erase(kDeprecatedParameter);
  const bool replaces =
      spec_.changes == CrawlSpec::Changes::kUpdate && OptionsOf(old).contains(kOwnerParameter);
  if (KeyCount(old) != KeyCount(found.document) && !replaces) {
    throw BadInput("The table has {}, but its folders give {}",
                   Counted(static_cast<int64_t>(KeyCount(old)), "partition key"),
                   KeyCount(found.document))
        .Hint("Drop the table and crawl again, or exclude the files that lie elsewhere.");
  }
  if (replaces) {
    table = Replaced(std::move(table), found.document);
    // Keys that the user has named or typed stay so.
    if (KeyCount(old) != KeyCount(found.document))
      table["PartitionKeys"] = found.document["PartitionKeys"];
  } else if (spec_.changes != CrawlSpec::Changes::kLog) {
    table = WithNewColumns(std::move(table), found);
  }
  if (const auto made = Differences(old, table); !made.empty()) Say(old, "updated: " + Join(made));
  if (const auto left = Differences(table, found.document); !left.empty() && !found.is_unnamed)
    Say(old, "left as it is, though in its data " + Join(left));
  return table;
}

void Registrar::Register(const FoundTable& found, std::string name, bool may_remove) {
  CheckStop();
  if (name.empty()) name = NameFor(found);
  seen_places_.insert(PlaceOf(found.document));
  Json old = tables_.contains(name) ? tables_[name] : Json();
  Json table;
  for (int attempt = 1; table.is_null(); ++attempt) {
    Json next = old.is_null() ? found.document : Changed(old, found);
    if (old.is_null()) {
      next.update({{"Name", name}, {"DatabaseName", database_}, {"TableType", "EXTERNAL_TABLE"}});
      next["Parameters"][kOwnerParameter] = spec_.crawler;
    } else if (KeyCount(next) != KeyCount(old)) {
      std::vector<std::vector<std::string>> all;
      for (const Json& partition :
           catalog_.FindPartitions(old, PartitionFilter(PartitionKeysOf(old))))
        all.push_back(partition.at("Values"));
      catalog_.DropPartitions(old, all);
    }
    try {
      if (next != old) catalog_.PutTable(database_, next);
      table = std::move(next);
    } catch (const Error& error) {
      if (!LostRace(error) || attempt == 10) throw;
      old = catalog_.GetTable(database_, name);
      if (PlaceOf(old) != PlaceOf(found.document)) throw;
    }
  }
  if (old.is_null()) {
    Say(table, fmt::format("created for the {} at {}, with {}", ClassificationOf(table),
                           LocationOf(table), Counted(std::ssize(ColumnList(table)), "column")));
  }
  ++(old.is_null()  ? report_.tables_created
     : table != old ? report_.tables_updated
                    : report_.tables_unchanged);
  if (KeyCount(table) > 0) UpdatePartitions(table, old, found, may_remove);
  tables_[name] = std::move(table);
}

void Registrar::UpdatePartitions(const Json& table, const Json& old, const FoundTable& found,
                                 bool may_remove) {
  const bool is_redescribed =
      !old.is_null() && table["StorageDescriptor"] != old["StorageDescriptor"];
  std::map<std::vector<std::string>, std::string> fresh(found.partitions.begin(),
                                                        found.partitions.end());
  std::set<std::string> folders;
  for (const auto& [values, folder] : fresh) folders.insert(NormalUri(folder));
  const std::string root = PlaceOf(table) + "/";
  std::vector<Json> replaced;
  std::vector<std::vector<std::string>> missing;
  for (Json& partition :
       old.is_null() ? std::vector<Json>()
                     : catalog_.FindPartitions(table, PartitionFilter(PartitionKeysOf(table)))) {
    const std::string folder = PartitionUri(table, partition);
    const std::vector<std::string> values = partition.at("Values");
    const bool was_deprecated = OptionsOf(partition).contains(kDeprecatedParameter);
    const bool is_there = folders.erase(folder) > 0;
    fresh.erase(values);
    // A job may have filled it since the files were listed.
    if (!is_there && (!may_remove || !folder.starts_with(root) ||
                      !storage_.For(folder).List(folder, /*recursive=*/true).objects.empty()))
      continue;
    const bool deprecates = !is_there && spec_.removals == CrawlSpec::Removals::kDeprecate;
    if (!is_there && !(deprecates && was_deprecated)) missing.push_back(values);
    if (is_there ? !is_redescribed && !was_deprecated : !deprecates || was_deprecated) continue;
    partition["Parameters"][kDeprecatedParameter] = std::to_string(NowMicros() / 1000);
    if (is_there) partition["Parameters"].erase(kDeprecatedParameter);
    partition["StorageDescriptor"] = table["StorageDescriptor"];
    partition["StorageDescriptor"]["Location"] = folder + "/";
    replaced.push_back(std::move(partition));
  }
  // A folder that is registered under other values would be read twice.
  std::erase_if(
      fresh, [&](const auto& partition) { return !folders.contains(NormalUri(partition.second)); });
  const int64_t added = catalog_.AddPartitions(table, {fresh.begin(), fresh.end()});
  catalog_.ReplacePartitions(table, replaced);
  report_.partitions_added += added;
  if (added > 0) Say(table, "added " + Counted(added, "partition"));
  if (missing.empty()) return;
  const bool deletes = spec_.removals == CrawlSpec::Removals::kDelete;
  if (deletes) catalog_.DropPartitions(table, missing);
  Say(table, fmt::format("{} {} with no files", deletes ? "deleted" : "kept",
                         Counted(std::ssize(missing), "partition")));
}

void Registrar::RemoveMissing(const std::function<bool(const Json&)>& is_covered) {
  for (auto& [name, table] : tables_) {
    if (OptionsOf(table).value(kOwnerParameter, "") != spec_.crawler || !is_covered(table) ||
        !seen_places_.insert(PlaceOf(table)).second)
      continue;
    if (spec_.removals == CrawlSpec::Removals::kDelete) {
      catalog_.Call("DeleteTable", {{"DatabaseName", database_}, {"Name", name}});
      ++report_.tables_deleted;
    } else if (spec_.removals == CrawlSpec::Removals::kDeprecate &&
               table["Parameters"]
                   .emplace(kDeprecatedParameter, std::to_string(NowMicros() / 1000))
                   .second) {
      catalog_.PutTable(database_, table);
      ++report_.tables_deleted;
    }
    Say(table, fmt::format("{}, as it is no longer found",
                           spec_.removals == CrawlSpec::Removals::kDelete      ? "deleted"
                           : spec_.removals == CrawlSpec::Removals::kDeprecate ? "deprecated"
                                                                               : "out of date"));
  }
}

}  // namespace mastic
