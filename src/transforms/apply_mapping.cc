#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "base/error.h"
#include "base/packing.h"
#include "base/text.h"
#include "frame/cast.h"
#include "frame/merge.h"
#include "frame/type_names.h"
#include "transforms/conversion.h"
#include "transforms/transform.h"

namespace mastic {
namespace {

using Path = std::vector<std::string>;

/// Whether a type is spelt out in full, unlike a bare "array".
bool IsExact(const Field& type) {
  if (type.kind == Kind::kNull || (IsNested(type.kind) && type.children.empty())) return false;
  return std::ranges::all_of(type.children, IsExact);
}

bool IsPrefix(const Path& prefix, const Path& path) {
  return prefix.size() <= path.size() &&
         std::equal(prefix.begin(), prefix.end(), path.begin(), EqualsIgnoringCase);
}

/// Whether calling values of kind `actual` by the kind `declared` deserves no remark.
bool PassesAs(Kind actual, Kind declared) {
  return actual == declared || actual == Kind::kNull || declared == Kind::kNull ||
         declared == Kind::kChoice || (IsInteger(actual) && IsNumber(declared)) ||
         (IsTimestamp(actual) && IsTimestamp(declared)) ||
         (actual == Kind::kStruct && declared == Kind::kMap);
}

struct Entry {
  std::string label;
  Path source;
  /// The source as one name, for columns whose names hold dots.
  std::string flat_source;
  Kind declared = Kind::kNull;
  Path target;
  Field type;
  /// Whether no other entry reads the same values, so that they can be moved.
  bool sole_reader = true;
  /// The numbers of the top-level names that it looks for.
  size_t first_name = 0;
  size_t flat_name = 0;
};

Entry ParseEntry(const Mapping& mapping) try {
  Entry entry{mapping.source, ParseFieldPath(mapping.source), "",
              Kind::kNull,    ParseFieldPath(mapping.target), {}};
  if (mapping.source.find("[]") != std::string::npos &&
      mapping.source.find('`') == std::string::npos) {
    throw Unsupported("Fields inside an array cannot be mapped").Hint("Map the array as a whole.");
  }
  if (entry.source.size() > 1) entry.flat_source = Join(entry.source, ".");
  if (!mapping.source_type.empty()) entry.declared = ParseType(mapping.source_type).kind;
  if (!mapping.target_type.empty()) entry.type = ParseType(mapping.target_type);
  entry.type.name = entry.target.back();
  return entry;
} catch (const Error& error) {
  throw error.At(fmt::format("ApplyMapping, field {}", mapping.source));
}

class ApplyMapping : public Transform {
 public:
  ApplyMapping(const std::vector<Mapping>& mappings, bool case_sensitive)
      : case_sensitive_(case_sensitive) {
    for (const Mapping& mapping : mappings) {
      Entry entry = ParseEntry(mapping);
      entry.first_name = NumberOf(entry.source.front());
      entry.flat_name = NumberOf(Join(entry.source, "."));
      for (Entry& other : entries_) {
        const size_t shared = std::min(entry.target.size(), other.target.size());
        if (std::equal(entry.target.begin(), entry.target.begin() + static_cast<int>(shared),
                       other.target.begin())) {
          throw BadInput("ApplyMapping has two mappings to {}", mapping.target)
              .Hint("Give each its own target.");
        }
        if (IsPrefix(entry.source, other.source) || IsPrefix(other.source, entry.source) ||
            entry.flat_name == other.flat_name) {
          entry.sole_reader = other.sole_reader = false;
        }
      }
      entries_.push_back(std::move(entry));
    }
  }

  Projection Needs(const Projection& /*later*/) const override {
    // Every entry is evaluated, so that whether a record is bad does not depend on later steps.
    Projection needs = Projection::Nothing();
    for (const Entry& entry : entries_) {
      Projection* node = &needs;
      for (const std::string& name : entry.source)
        node = &node->fields.try_emplace(Lower(name), Projection::Nothing()).first->second;
      node->whole = true;
      const Kind kind = entry.type.kind;
      if (entry.sole_reader && PassesAs(Kind::kInt, entry.declared) &&
          (kind == Kind::kLong || kind == Kind::kDouble) && PassesAs(kind, entry.declared)) {
        node->numbers_as = kind;
      }
      if (!entry.flat_source.empty()) needs.fields[Lower(entry.flat_source)].whole = true;
    }
    return needs;
  }

  bool fixes_schema() const override {
    return std::ranges::all_of(entries_, IsExact, &Entry::type);
  }

  void Apply(Batch& batch, TaskLog& log) const override {
    // A bad record is kept whole, so the input must survive.
    const bool may_move = !log.keep_bad_record;
    Column mapped = MakeColumn(MakeSchema());
    mapped.length = batch.rows();
    mapped.children.reserve(entries_.size());
    BadRows bad_rows;
    std::vector<std::vector<Column*>> by_name(names_.size());
    for (Column& column : batch.records.children) {
      if (const auto name = names_.find(Lower(column.name)); name != names_.end())
        by_name[name->second].push_back(&column);
    }
    std::vector<Column*> found;
    for (const Entry& entry : entries_) {
      found.clear();
      FindAmong(by_name[entry.first_name], entry.source, found);
      if (!entry.flat_source.empty())
        FindAmong(by_name[entry.flat_name], {&entry.flat_source, 1}, found);
      std::vector<Column> values;
      for (Column* column : found) {
        RemarkOnType(entry, *column, log.tally);
        values.push_back(may_move && entry.sole_reader ? std::exchange(*column, {}) : *column);
      }
      CastLosses losses;
      Place(Convert(entry, std::move(values), batch.rows(), losses), entry.target, mapped);
      ReportLosses(losses, "ApplyMapping", entry.label, entry.type, log.tally, bad_rows);
    }
    std::swap(batch.records, mapped);
    batch.types_follow_values = false;
    RejectRows(bad_rows, /*input=*/mapped, batch, log);
  }

 private:
  size_t NumberOf(const std::string& name) {
    return names_.try_emplace(Lower(name), names_.size()).first->second;
  }

  /// Adds the columns at `path`: records may spell a name in several cases. The exact name is
  /// first.
  void Find(Column& parent, std::span<const std::string> path, std::vector<Column*>& found) const {
    if (path.empty()) return found.push_back(&parent);
    if (parent.kind == Kind::kChoice) {
      if (Column* alternative = FindChild(parent, "struct")) Find(*alternative, path, found);
    }
    if (parent.kind != Kind::kStruct) return;
    FindAmong(parent.children | std::views::transform([](Column& child) { return &child; }), path,
              found);
  }

  void FindAmong(auto&& columns, std::span<const std::string> path,
                 std::vector<Column*>& found) const {
    const std::string& name = path.front();
    std::vector<Column*> others;
    for (Column* column : columns) {
      if (column->name.size() != name.size()) continue;
      if (column->name == name) {
        Find(*column, path.subspan(1), found);
      } else if (!case_sensitive_ && EqualsIgnoringCase(column->name, name)) {
        others.push_back(column);
      }
    }
    std::ranges::sort(others, {}, &Column::name);
    for (Column* other : others) Find(*other, path.subspan(1), found);
  }

  static void RemarkOnType(const Entry& entry, const Column& column, Tally& tally) {
    if (column.kind == Kind::kChoice) {
      for (const Column& alternative : column.children) RemarkOnType(entry, alternative, tally);
    } else if (!PassesAs(column.kind, entry.declared)) {
      tally.Add(
          fmt::format("ApplyMapping: {} is declared {} but held {} values, which were converted",
                      entry.label, KindName(entry.declared), KindName(column.kind)),
          column.length - column.valid.CountClear(column.length));
    }
  }

  static Column Convert(const Entry& entry, std::vector<Column> values, int64_t rows,
                        CastLosses& losses) {
    Field found_type = MakeField(entry.type.name, Kind::kNull);
    const bool exact = IsExact(entry.type);
    if (!exact) {
      for (const Column& column : values) MergeType(column, found_type);
    }
    const Field& type = exact ? entry.type : found_type;
    if (values.empty()) return MakeColumn(type, rows);
    for (Column& column : values) column = Cast(std::move(column), type, losses);
    Column converted = FirstValid(std::move(values));
    converted.present = {};
    return converted;
  }

  static void Place(Column column, std::span<const std::string> path, Column& parent) {
    if (path.size() == 1) return parent.children.push_back(std::move(column));
    Column* inner = FindChild(parent, path.front());
    if (inner == nullptr) {
      inner = &parent.children.emplace_back(MakeColumn(MakeField(path.front(), Kind::kStruct)));
      inner->length = parent.length;
    }
    Place(std::move(column), path.subspan(1), *inner);
  }

  std::vector<Entry> entries_;
  std::unordered_map<std::string, size_t> names_;
  bool case_sensitive_;
};

}  // namespace

TransformPtr MakeApplyMapping(const std::vector<Mapping>& mappings, bool case_sensitive) {
  return WithRecipe(std::make_shared<ApplyMapping>(mappings, case_sensitive), "ApplyMapping",
                    mappings, case_sensitive);
}

}  // namespace mastic
