#include "formats/parquet/statistics.h"

#include <parquet/metadata.h>
#include <parquet/schema.h>
#include <parquet/statistics.h>

#include <cmath>

namespace mastic {
namespace {

using Limit = ValueRange::Limit;

template <typename Statistics, typename Convert>
std::pair<Limit, Limit> Extremes(const parquet::Statistics& statistics, Convert convert) {
  const auto& typed = static_cast<const Statistics&>(statistics);
  return {convert(typed.min()), convert(typed.max())};
}

/// Whether the column's integers mean what those of `kind` do.
bool StoresIntegersOf(Kind kind, const parquet::LogicalType& type) {
  if (kind == Kind::kDate) return type.is_date();
  if (IsTimestamp(kind)) {
    return type.is_timestamp() &&
           static_cast<const parquet::TimestampLogicalType&>(type).time_unit() ==
               parquet::LogicalType::TimeUnit::MICROS;
  }
  return IsInteger(kind) &&
         (type.is_none() || (type.is_int() && type.sort_order() == parquet::SortOrder::SIGNED));
}

/// The least and greatest value, each unset unless it compares with those of `kind`.
std::pair<Limit, Limit> ExtremesOf(const parquet::Statistics& statistics, Kind kind) {
  const parquet::LogicalType& type = *statistics.descr()->logical_type();
  const auto widen = [](int64_t value) { return value; };
  switch (statistics.physical_type()) {
    case parquet::Type::INT32:
      if (!StoresIntegersOf(kind, type)) break;
      return Extremes<parquet::Int32Statistics>(statistics, widen);
    case parquet::Type::INT64:
      if (!StoresIntegersOf(kind, type)) break;
      return Extremes<parquet::Int64Statistics>(statistics, widen);
    case parquet::Type::DOUBLE: {
      // Statistics leave out NaN, which is the greatest value of all.
      const double least = static_cast<const parquet::DoubleStatistics&>(statistics).min();
      if (kind != Kind::kDouble || std::isnan(least)) break;
      return {least, {}};
    }
    case parquet::Type::BYTE_ARRAY:
      if (kind != Kind::kString || !type.is_string()) break;
      return Extremes<parquet::ByteArrayStatistics>(statistics, [](parquet::ByteArray bytes) {
        return std::string(std::string_view(bytes));
      });
    default: break;
  }
  return {};
}

bool Below(const Limit& left, const Limit& right) {
  return left.index() == right.index() && left < right;
}

}  // namespace

bool MayHoldNeededRows(const parquet::RowGroupMetaData& group, const Projection& projection) {
  if (projection.whole) return true;
  const parquet::SchemaDescriptor& schema = *group.schema();
  std::map<const Projection*, bool> may_hold;
  for (int leaf = 0; leaf < schema.num_columns(); ++leaf) {
    const parquet::schema::Node& root = *schema.GetColumnRoot(leaf);
    const Projection* column = projection.Find(root.name());
    if (column == nullptr || column->ranges.empty()) continue;
    const auto statistics = root.is_primitive() && !root.is_repeated()
                                ? group.ColumnChunk(leaf)->statistics()
                                : nullptr;
    const auto overlaps = [&](const ValueRange& range) {
      if (!statistics) return true;
      if (statistics->HasNullCount() && statistics->null_count() == group.num_rows()) return false;
      if (!statistics->HasMinMax()) return true;
      const auto [least, greatest] = ExtremesOf(*statistics, range.kind);
      return !Below(greatest, range.least) && !Below(range.greatest, least);
    };
    // Columns whose names differ only by case are read as one.
    may_hold[column] |= std::ranges::all_of(column->ranges, overlaps);
  }
  return std::ranges::all_of(may_hold, [](const auto& entry) { return entry.second; });
}

}  // namespace mastic
