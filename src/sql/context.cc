#include "sql/context.h"

#include <nlohmann/json.hpp>

#include "sql/duckdb/query_engine.h"
#include "sql/io/table_names.h"

namespace mastic {
namespace {

struct KnownKey {
  const char* usual;
  /// Whether only the usual value is supported.
  bool is_fixed = false;
};

const std::map<std::string, KnownKey>& KnownKeys() {
  static const std::map<std::string, KnownKey> kKeys = {
      {"spark.sql.session.timeZone", {"UTC"}},
      {"spark.sql.caseSensitive", {"false"}},
      {"spark.sql.legacy.timeParserPolicy", {"CORRECTED"}},
      {"spark.sql.mapKeyDedupPolicy", {"EXCEPTION"}},
      {"spark.sql.sources.partitionOverwriteMode", {"STATIC"}},
      {"spark.sql.parquet.compression.codec", {"snappy"}},
      {"spark.sql.parquet.mergeSchema", {"false"}},
      {"spark.sql.sources.partitionColumnTypeInference.enabled", {"true"}},
      {"spark.sql.jsonGenerator.ignoreNullFields", {"true"}},
      {"spark.sql.files.maxRecordsPerFile", {"0"}},
      {"spark.sql.shuffle.partitions", {"200"}},
      {"spark.sql.ansi.enabled", {"false", true}},
      {"spark.sql.timestampType", {"TIMESTAMP_LTZ", true}},
      {"spark.sql.decimalOperations.allowPrecisionLoss", {"true", true}},
      {"spark.sql.parser.escapedStringLiterals", {"false", true}},
      {"spark.sql.parser.quotedRegexColumnNames", {"false", true}},
      {"spark.sql.columnNameOfCorruptRecord", {"_corrupt_record", true}},
      {"spark.sql.legacy.sizeOfNull", {"true", true}},
      {"spark.sql.sources.default", {"parquet", true}},
      {"spark.sql.parquet.binaryAsString", {"false", true}}};
  return kKeys;
}

void CheckSupported(const std::string& key, const std::string& value, const Settings& settings) {
  const auto known = KnownKeys().find(key);
  bool refused = known != KnownKeys().end() && known->second.is_fixed &&
                 !EqualsIgnoringCase(value, known->second.usual);
  const std::string lower = Lower(key);
  const auto has = [&](std::string_view word) { return lower.find(word) != std::string::npos; };
  if (known == KnownKeys().end() && key.starts_with("spark.sql.legacy.") &&
      EqualsIgnoringCase(value, "true"))
    refused = !has("pathoptionbehavior") && !has("allow");
  if (refused && !settings.on_spark)
    throw Unsupported("The setting {}={} is not supported", key, value)
        .Hint("Remove it from the script, or run with --engine spark.");
  if (settings.s3_root.empty() && has("fs.s3") &&
      (has("endpoint") || has("access.key") || has("accesskey") || has("encryption") ||
       has("acl") || has("assumed.role"))) {
    throw Unsupported("The setting {} is not supported", key)
        .Hint(
            "S3 is reached by the standard AWS settings; set encryption and access on the bucket.");
  }
}

}  // namespace

SqlContext::SqlContext(Session& session, Dialect dialect)
    : session_(session),
      engine_(std::make_shared<QueryEngine>(session)),
      settings_(std::make_shared<SqlSettings>(SqlSettings{.dialect = dialect})) {}

SettingsPtr SqlContext::settings() const {
  const std::scoped_lock lock(mutex_);
  return settings_;
}

void SqlContext::Change(const std::function<void(SqlSettings&)>& change) {
  const std::scoped_lock lock(mutex_);
  const auto changed = std::make_shared<SqlSettings>(*settings_);
  change(*changed);
  settings_ = changed;
}

void SqlContext::Set(const std::string& key, const std::optional<std::string>& value) {
  if (value) CheckSupported(key, *value, session_.workspace.settings);
  const std::string text =
      value.value_or(KnownKeys().contains(key) ? KnownKeys().at(key).usual : "");
  Change([&](SqlSettings& settings) {
    if (key == "spark.sql.session.timeZone") settings.zone = &TimeZone::Named(text);
    if (key == "spark.sql.caseSensitive")
      settings.case_sensitive = EqualsIgnoringCase(text, "true");
    if (key == "spark.sql.legacy.timeParserPolicy")
      settings.legacy_time_parser = EqualsIgnoringCase(text, "LEGACY");
    if (key == "spark.sql.mapKeyDedupPolicy")
      settings.last_map_key_wins = EqualsIgnoringCase(text, "LAST_WIN");
    value ? static_cast<void>(values_[key] = *value) : static_cast<void>(values_.erase(key));
  });
}

std::optional<std::string> SqlContext::Get(const std::string& key) const {
  const std::scoped_lock lock(mutex_);
  if (values_.contains(key)) return values_.at(key);
  return KnownKeys().contains(key) ? std::optional<std::string>(KnownKeys().at(key).usual)
                                   : std::nullopt;
}

std::map<std::string, std::string> SqlContext::AllSet() const {
  const std::scoped_lock lock(mutex_);
  return values_;
}

void SqlContext::UseDatabase(const std::string& name, bool must_exist) {
  if (must_exist) RequireDatabase(catalog(), Lower(name));
  Change([&](SqlSettings& settings) { settings.database = Lower(name); });
}

void SqlContext::AddFunction(const std::string& name, std::shared_ptr<const Callback> function) {
  Change([&](SqlSettings& settings) { settings.functions[Lower(name)] = function; });
}

void SqlContext::AddView(const std::string& name, Relation view, bool replaces) {
  const std::scoped_lock lock(mutex_);
  if (!replaces && views_.contains(Lower(name)))
    throw BadQuery("[TEMP_TABLE_OR_VIEW_ALREADY_EXISTS] The temporary view {} already exists",
                   name);
  view.hidden.clear();
  std::swap(views_[Lower(name)], view);
}

std::optional<Relation> SqlContext::FindView(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = views_.find(Lower(name));
  return found == views_.end() ? std::nullopt : std::optional(found->second);
}

bool SqlContext::DropView(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  return views_.erase(Lower(name)) > 0;
}

Names SqlContext::ViewNames() const {
  const std::scoped_lock lock(mutex_);
  Names names;
  for (const auto& [name, view] : views_) names.push_back(name);
  return names;
}

}  // namespace mastic
