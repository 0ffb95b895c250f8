#include <algorithm>
#include <set>
#include <span>

#include "base/text.h"
#include "catalog/partition_path.h"
#include "crawler/found_table.h"
#include "storage/glob.h"
#include "storage/uri.h"

namespace mastic {
namespace {

using Files = std::vector<const SurveyedFile*>;

/// What decides whether files can be one table.
struct Shape {
  /// Must be equal.
  std::string reading;
  /// Sorted.
  std::vector<std::string> columns;

  size_t SharedWith(const Shape& other) const {
    return std::ranges::count_if(other.columns, [&](const std::string& name) {
      return std::ranges::binary_search(columns, name);
    });
  }

  void Add(const Shape& other) {
    if (std::ranges::includes(columns, other.columns)) return;
    std::vector<std::string> both;
    std::ranges::set_union(columns, other.columns, std::back_inserter(both));
    columns = std::move(both);
  }
};

Shape ShapeOf(const FileFacts& facts) {
  Shape shape{facts.format};
  for (const char* setting : {"delimiter", "skip.header.line.count", "rowTag"})
    shape.reading += "\n" + (facts.settings.contains(setting) ? facts.settings.at(setting) : "");
  std::set<std::string> names;
  for (const Field& column : facts.schema.children) names.insert(Lower(column.name));
  for (size_t i = facts.schema.children.size(); i < facts.marks.size(); ++i)
    names.insert(std::to_string(i));
  shape.columns.assign(names.begin(), names.end());
  return shape;
}

/// A name without its numbers and IDs, so that those of a series are equal.
std::string StemOf(std::string_view name) {
  std::string stem;
  for (size_t at = 0; at < name.size();) {
    size_t end = at;
    while (end < name.size() && (IsDigit(name[end]) || IsLetter(name[end]))) ++end;
    const std::string_view word = name.substr(at, end - at);
    if (word.size() < 4 || word.find_first_not_of("0123456789abcdef") != std::string_view::npos)
      stem += word.substr(0, word.find_first_of("0123456789"));
    at = end + 1;
  }
  return stem;
}

/// A header of plain words is one if another file has the same words above values.
void SettleHeaders(std::deque<FileFacts>& all_facts) {
  std::set<std::vector<std::string>> sure;
  for (const FileFacts& facts : all_facts) {
    if (facts.format == "csv" && !facts.header_in_doubt) sure.insert(ChildNames(facts.schema));
  }
  for (FileFacts& facts : all_facts) {
    if (!facts.header_in_doubt) continue;
    facts.header_in_doubt = !sure.contains(ChildNames(facts.schema));
    if (!facts.header_in_doubt) continue;
    for (size_t i = 0; i < facts.marks.size(); ++i)
      facts.marks[i] |= facts.schema.children[i].name.empty() ? kEmptyCell : kTextCell;
    facts.schema.children.clear();
    facts.settings.erase("skip.header.line.count");
  }
}

/// A file, or a folder.
struct Entry {
  std::string_view uri;
  /// All that it holds.
  std::span<const SurveyedFile> files;
  std::vector<Entry> children;
  /// Set if its files can be one table.
  std::optional<Shape> shape;
  bool has_data = false;

  std::string_view name() const { return uri.substr(uri.rfind('/') + 1); }
  bool is_file() const { return children.empty(); }
};

class Grouping {
 public:
  Grouping(const CrawlSpec& spec, const CrawlTarget& target,
           const std::set<std::string>& table_folders, CrawlFindings& findings)
      : spec_(spec), target_(target), table_folders_(table_folders), findings_(findings) {}

  /// `files` are sorted, and all lie at or below `uri`.
  Entry Build(std::string_view uri, std::span<const SurveyedFile> files, bool merges) {
    Entry entry{uri, files};
    if (files[0].uri.size() == uri.size()) {
      entry.has_data = files[0].facts != nullptr;
      return entry;
    }
    merges |= spec_.combines_all || !target_.table.empty() ||
              (spec_.table_level > 0 && LevelOf(uri) >= spec_.table_level) ||
              ParsePartitionFolder(entry.name());
    while (!files.empty()) {
      const std::string_view first = files[0].uri;
      const size_t slash = first.find('/', uri.size() + 1);
      const auto end = slash == std::string_view::npos
                           ? files.begin() + 1
                           : std::ranges::find_if(files, [&](const SurveyedFile& file) {
                               return !file.uri.starts_with(first.substr(0, slash + 1));
                             });
      entry.children.push_back(Build(first.substr(0, slash), {files.begin(), end}, merges));
      entry.has_data |= entry.children.back().has_data;
      files = {end, files.end()};
    }
    if (spec_.table_level <= LevelOf(uri)) entry.shape = Combined(entry.children, merges);
    return entry;
  }

  void AddTables(const Entry& entry) {
    if (entry.has_data && (entry.is_file() || entry.shape)) return AddTable(entry);
    if (entry.has_data && !target_.table.empty()) {
      return findings_.faults.push_back(fmt::format(
          "{}: Its files differ in format, separator or header, so one table cannot hold them",
          entry.uri));
    }
    if (entry.is_file() && !entry.files[0].fault.empty()) {
      const SurveyedFile& file = entry.files[0];
      (MayBeData(file) ? findings_.faults : findings_.notes).push_back(file.fault);
    }
    if (std::ranges::count_if(entry.children, [](const Entry& child) {
          return child.is_file() && child.has_data;
        }) > 1) {
      findings_.notes.push_back(fmt::format(
          "{}: Its files differ, so each has a table of its own, which Amazon's Athena cannot read",
          entry.uri));
    }
    for (const Entry& child : entry.children) AddTables(child);
  }

 private:
  static int64_t LevelOf(std::string_view uri) {
    return std::ranges::count(uri, '/') - (IsS3(uri) ? 1 : 0);
  }

  static bool MayBeData(const SurveyedFile& file) {
    const std::string extension = ExtensionOf(file.uri);
    return extension.empty() ||
           IsAmong(extension, "csv tsv json jsonl ndjson xml parquet orc avro");
  }

  const Shape* ShapeIn(const Entry& entry) {
    if (!entry.is_file()) return entry.shape ? &*entry.shape : nullptr;
    const FileFacts* facts = entry.files[0].facts;
    if (!shapes_.contains(facts)) shapes_[facts] = ShapeOf(*facts);
    return &shapes_[facts];
  }

  /// Names of one series need half of their columns in common, and others 70 percent.
  std::optional<Shape> Combined(const std::vector<Entry>& children, bool merges) {
    std::map<std::string, Shape> series;
    for (const Entry& child : children) {
      if (!child.has_data) continue;
      const Shape* shape = ShapeIn(child);
      if (shape == nullptr) return std::nullopt;
      const auto partition = child.is_file() ? std::nullopt : ParsePartitionFolder(child.name());
      if (!merges && !partition && !child.is_file() &&
          table_folders_.contains(std::string(child.uri)))
        return std::nullopt;
      const std::string stem = partition ? partition->first + "=" : StemOf(child.name());
      Shape& known = series.try_emplace(merges ? "" : stem, *shape).first->second;
      if (known.reading != shape->reading) return std::nullopt;
      if (!merges && !partition &&
          known.SharedWith(*shape) * 2 <= std::min(known.columns.size(), shape->columns.size()))
        return std::nullopt;
      known.Add(*shape);
    }
    std::optional<Shape> all;
    for (const auto& [stem, shape] : series) {
      if (!all) all = shape;
      const size_t shared = all->SharedWith(shape);
      all->Add(shape);
      if (all->reading != shape.reading || shared * 10 <= all->columns.size() * 7)
        return std::nullopt;
    }
    return all;
  }

  /// A file that cannot be read is left out of the table only if it is plainly not one of its own.
  void AddTable(const Entry& entry) {
    Files files;
    std::set<std::string> extensions;
    const bool has_faults =
        std::ranges::any_of(entry.files, [](const auto& file) { return !file.fault.empty(); });
    for (const SurveyedFile& file : entry.files) {
      if (file.facts != nullptr && has_faults) extensions.insert(ExtensionOf(file.uri));
    }
    Json exclusions = Json::array();
    for (const std::string& pattern : target_.exclusions)
      exclusions.push_back(IsS3(pattern) || pattern.starts_with('/')
                               ? pattern
                               : EscapeForGlob(target_.path) + "/" + pattern);
    for (const SurveyedFile& file : entry.files) {
      if (!file.fault.empty() && !MayBeData(file) && !extensions.contains(ExtensionOf(file.uri))) {
        exclusions.push_back(EscapeForGlob(file.uri));
        findings_.notes.push_back(file.fault + ". It is left out of its table");
        continue;
      }
      if (!file.fault.empty()) findings_.faults.push_back(file.fault);
      files.push_back(&file);
    }
    try {
      FoundTable table = DescribeFiles(std::string(entry.uri), files, spec_, target_, findings_);
      if (!exclusions.empty()) table.document["Parameters"]["exclusions"] = exclusions.dump();
      findings_.tables.push_back(std::move(table));
    } catch (const Error& error) {
      findings_.faults.emplace_back(error.At(entry.uri).what());
    }
  }

  const CrawlSpec& spec_;
  const CrawlTarget& target_;
  const std::set<std::string>& table_folders_;
  CrawlFindings& findings_;
  std::map<const FileFacts*, Shape> shapes_;
};

}  // namespace

void FindFileTables(Survey& survey, const CrawlSpec& spec, const CrawlTarget& target,
                    const std::set<std::string>& table_folders, CrawlFindings& findings) {
  if (survey.files.empty()) return;
  SettleHeaders(survey.facts);
  Grouping grouping(spec, target, table_folders, findings);
  grouping.AddTables(grouping.Build(target.path, survey.files, /*merges=*/false));
}

}  // namespace mastic
