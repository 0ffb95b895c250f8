#include "sql/results.h"

#include "base/clock.h"
#include "engine/derived/frames.h"
#include "eval/evaluator.h"
#include "sql/planner/planner.h"
#include "sql/resolver/resolver.h"
#include "sql/table.h"

namespace mastic {
namespace {

Field WithoutChoices(Field type) {
  if (type.kind == Kind::kChoice) type.kind = Kind::kStruct;
  for (Field& child : type.children) child = WithoutChoices(std::move(child));
  return type;
}

/// Without what only queries know of a type. Athena's timestamps are stored as instants in UTC.
Field Storable(Field type, Dialect dialect) {
  if (IsInterval(type.kind))
    throw Unsupported("{} is an interval, which cannot be stored", type.name)
        .Hint("Cast it to a number or to string.");
  if (type.kind != Kind::kDecimal) type.precision = type.scale = 0;
  if (type.kind == Kind::kTimestampNtz && dialect == Dialect::kAthena) type.kind = Kind::kTimestamp;
  type.nullable = true;
  std::set<std::string> names;
  for (Field& child : type.children) {
    if (!names.insert(child.name).second)
      throw BadQuery("[COLUMN_ALREADY_EXISTS] There are two columns named {}", child.name)
          .Hint("Rename or drop one.");
    child = Storable(std::move(child), dialect);
  }
  return type;
}

}  // namespace

Field ByPlaces(Field schema) {
  for (size_t i = 0; i < schema.children.size(); ++i) schema.children[i].name = std::to_string(i);
  return schema;
}

FramePtr RowsOf(SqlContext& context, const Relation& relation, const Field& schema, bool in_order) {
  const Planning planning{context.session(), context.engine(), NowMicros()};
  const PlanPtr plan =
      SettleOrder(PushFilters(relation.plan, planning.now), in_order || IsSorted(*relation.plan));
  return PlanFrame(planning, plan, relation.ColumnTerms(), schema);
}

FramePtr OrderedRows(SqlContext& context, const Relation& relation) {
  return RowsOf(context, relation, ByPlaces(relation.Schema()), true);
}

std::vector<Column> Collect(SqlContext& context, const Relation& relation) {
  std::vector<Column> parts = OrderedRows(context, relation)->Collect();
  const Field schema = relation.Schema();
  for (Column& records : parts) Relabel(records, schema);
  return parts;
}

int64_t CountRows(SqlContext& context, const Relation& relation) {
  if (relation.plan->all_streamed)
    return RowsOf(context, {.plan = relation.plan}, MakeSchema(), false)->Count();
  const Relation count = Resolver(context).Select(relation, {.items = {CallExpr("count", {})}});
  return Collect(context, count).front().children[0].Integer(0);
}

size_t CountPartitions(SqlContext& context, const Relation& relation) {
  return RowsOf(context, {.plan = relation.plan}, MakeSchema(), false)
      ->WithLayout(relation.file_count)
      ->PartitionCount();
}

Relation FromFrame(const FramePtr& frame, const Field& found) {
  const Field schema = AllNullable(found);
  Relation relation = ReadTable(
      LazyTable(frame->source().name(), schema, [frame] { return frame; }), WithoutChoices(schema));
  relation.file_count = frame->file_count();
  return relation;
}

FramePtr ToFrame(SqlContext& context, const Relation& relation) {
  FileCount file_count = relation.file_count;
  file_count.is_sorted |= IsSorted(*relation.plan);
  return RowsOf(context, relation, Storable(relation.Schema(), context.settings()->dialect), false)
      ->WithLayout(file_count);
}

Relation Cached(SqlContext& context, const Relation& relation) {
  const Field schema = ByPlaces(relation.Schema());
  const auto make = [&context, relation, schema] {
    return CachedFrame(RowsOf(context, relation, schema, false));
  };
  Relation cached = ReadTable(LazyTable("a cache", schema, make), schema);
  for (size_t i = 0; i < cached.columns.size(); ++i) {
    const TermPtr column = cached.columns[i].column;
    (cached.columns[i] = relation.columns[i]).column = column;
  }
  cached.file_count = relation.file_count;
  cached.file_count.is_sorted |= IsSorted(*relation.plan);
  cached.frame = relation.frame;
  return cached;
}

}  // namespace mastic
