// Queries: their forms, and the tables that they name.

#include "sql/resolver/resolver.h"

#include "engine/derived/frames.h"
#include "eval/coercion.h"
#include "sql/io/catalog_table.h"
#include "sql/results.h"
#include "sql/table.h"
#include "sql/verbs/verbs.h"

namespace mastic {
namespace {

bool Mentions(const Query& query, const std::string& table) {
  if (query.form == Query::kTable)
    return query.name.size() == 1 && EqualsIgnoringCase(query.name[0], table);
  return std::ranges::any_of(query.inputs,
                             [&](const QueryPtr& input) { return Mentions(*input, table); });
}

}  // namespace

Relation OneRow(Session& session) {
  Column records = MakeColumn(MakeSchema());
  records.length = 1;
  return MemoryRelation(session, std::move(records));
}

Relation RangeRelation(Session& session, int64_t start, int64_t end, int64_t step, int partitions) {
  if (step == 0) throw BadQuery("The step of a range cannot be 0");
  const Int128 count = (Int128{end} - start + step - (step > 0 ? 1 : -1)) / step;
  const Field schema = MakeSchema({WithNullable(MakeField("id", Kind::kLong), false)});
  FramePtr frame = GeneratedFrame(
      session, schema, static_cast<int64_t>(std::clamp<Int128>(count, 0, kNoEnd)),
      [=](int64_t first, int64_t last) {
        Column records = MakeColumn(schema);
        for (int64_t row = first; row < last; ++row)
          records.children[0].Push(static_cast<int64_t>(start + Int128{row} * step));
        records.length = last - first;
        return records;
      },
      partitions);
  return ReadTable(LazyTable("a range", schema, [frame] { return frame; }), schema);
}

Resolver Resolver::ForView(Dialect dialect, const std::string& database) const {
  constexpr int kMostViews = 50;
  if (view_depth_ == kMostViews)
    throw BadQuery("Views nest deeper than the limit of {}, or one uses itself", kMostViews);
  Resolver resolver(*context_);
  const auto settings = std::make_shared<SqlSettings>(*settings_);
  settings->dialect = dialect;
  settings->database = database;
  resolver.settings_ = settings;
  resolver.view_depth_ = view_depth_ + 1;
  return resolver;
}

Resolver Resolver::Inside(RelationScope& outer) const {
  Resolver resolver = *this;
  resolver.outer_ = &outer;
  return resolver;
}

std::vector<size_t> Resolver::Places(const Relation& relation, std::string_view name) const {
  std::vector<size_t> places;
  for (size_t i = 0; i < relation.columns.size(); ++i) {
    if (settings_->SameName(relation.columns[i].name, name)) places.push_back(i);
  }
  return places;
}

size_t Resolver::Place(const Relation& relation, const std::string& name) const {
  const std::vector<size_t> places = Places(relation, name);
  if (places.size() == 1) return places[0];
  if (!places.empty()) throw BadQuery("[AMBIGUOUS_REFERENCE] Several columns are named {}", name);
  throw UnknownColumn(name, ChildNames(relation.Schema()));
}

Relation Resolver::Table(const Names& name) const {
  for (auto named = named_.rbegin(); name.size() == 1 && named != named_.rend(); ++named) {
    if (settings_->SameName(named->first, name[0])) return Renumbered(*named->second);
  }
  // A stored view never means a temporary one.
  if (const auto view =
          view_depth_ == 0 ? context_->FindView(mastic::Join(name, ".")) : std::nullopt)
    return Qualified(Renumbered(*view), name);
  return CatalogRelation(*this, name);
}

int64_t Resolver::Count(const ExprPtr& expr) const {
  const Column value = EvaluateConstant(expr, settings_);
  if (!IsInteger(value.kind) || value.IsNull(0))
    throw expr->place.Mark(BadQuery("Only a whole number can stand here"));
  return value.Integer(0);
}

Relation Resolver::Resolve(const Query& query) const {
  return query.place.Around([&] { return ResolveInPlace(query); });
}

Relation Resolver::ResolveInPlace(const Query& query) const {
  const auto input = [&] {
    return query.inputs.empty() ? OneRow(context_->session()) : Resolve(*query.inputs[0]);
  };
  switch (query.form) {
    case Query::kTable: return Table(query.name);
    case Query::kValues: return Values(query);
    case Query::kJoin: return JoinQuery(query);
    case Query::kWith: return With(query);
    case Query::kGenerator: return Generate(OneRow(context_->session()), query, false);
    case Query::kSort:
      return Select(input(), {.items = {MakeExpr({.form = Expr::kStar})},
                              .order = query.select.order,
                              .is_sql = true});
    case Query::kLimit:
      return Limited(input(), query.offset ? Count(query.offset) : 0,
                     query.limit ? Count(query.limit) : kNoEnd);
    case Query::kPivot:
      return PivotQuery(*this, input(), query.condition, query.rows[0], query.select.items);
    case Query::kSample:
      return Filter(input(), CallExpr("<", {CallExpr("*", {CallExpr("rand", {}), IntExpr(100)}),
                                            query.condition}));
    case Query::kUnpivot: {
      const Relation rows = Unpivot(*this, input(), std::nullopt, query.select.items,
                                    query.columns[0], query.columns[1]);
      return query.operation.empty()
                 ? Filter(rows, CallExpr("isnotnull", {Refer(rows.columns.back())}))
                 : rows;
    }
    case Query::kSetOperation: {
      std::vector<Relation> inputs;
      inputs.reserve(query.inputs.size());
      for (const QueryPtr& part : query.inputs) inputs.push_back(Resolve(*part));
      return Combine(inputs, query.operation);
    }
    case Query::kAlias: {
      if (query.inputs[0]->form == Query::kGenerator)
        return Generate(OneRow(context_->session()), query, false);
      return Qualified(query.columns.empty() ? input() : WithNames(input(), query.columns),
                       query.name);
    }
    default: {
      Relation from = input();
      from.dropped.clear();
      Relation result =
          Select(query.condition ? Filter(from, query.condition) : from, query.select);
      result.hidden.clear();
      result.dropped.clear();
      for (Attribute& column : result.columns) column.made_by = nullptr;
      return result;
    }
  }
}

Resolver Resolver::WithTable(const std::string& name, const Relation& relation) const {
  Resolver inner = *this;
  inner.named_.emplace_back(name, std::make_shared<Relation>(Qualified(relation, {name})));
  return inner;
}

Relation Resolver::With(const Query& with) const {
  Resolver inner = *this;
  for (const QueryPtr& named : std::span(with.inputs).first(with.inputs.size() - 1)) {
    const bool recurses = with.operation == "recursive" && Mentions(*named, named->name[0]);
    Relation relation = recurses ? named->place.Around([&] { return inner.Recursive(*named); })
                                 : inner.Resolve(*named);
    inner.named_.emplace_back(named->name[0], std::make_shared<Relation>(std::move(relation)));
  }
  return inner.Resolve(*with.inputs.back());
}

/// Each round is computed at once, to see whether there is another.
Relation Resolver::Recursive(const Query& named) const {
  constexpr size_t kMostRounds = 100;
  const Query& both = *named.inputs[0];
  if (both.form != Query::kSetOperation || !both.operation.starts_with("union") ||
      both.inputs.size() != 2 || Mentions(*both.inputs[0], named.name[0]))
    throw BadQuery(
        "A recursive query must be the union of a start and a step that names the query");
  Relation start = Resolve(*both.inputs[0]);
  if (!named.columns.empty()) start = WithNames(start, named.columns);
  const bool distinct = both.operation == "union";
  std::vector<Relation> rounds = {Cached(*context_, distinct ? Distinct(start) : start)};
  while (CountRows(*context_, rounds.back()) > 0) {
    if (rounds.size() > kMostRounds)
      throw BadInput("The recursive query does not end within the limit of {} rounds", kMostRounds);
    const Resolver step = WithTable(named.name[0], rounds.back());
    Relation next = WithNames(step.Resolve(*both.inputs[1]), ChildNames(start.Schema()));
    if (distinct) next = Combine({next, Combine(rounds, "union all")}, "except");
    rounds.push_back(Cached(*context_, next));
  }
  return Qualified(Combine(rounds, "union all"), named.name);
}

Relation Resolver::Values(const Query& values) const {
  const size_t width = values.rows[0].size();
  Column records = MakeColumn(MakeSchema());
  records.length = std::ssize(values.rows);
  for (size_t i = 0; i < width; ++i) {
    std::vector<Column> cells;
    Field type = WithNullable(Scalar(Kind::kNull), false);
    for (const Exprs& row : values.rows) {
      if (row.size() != width) throw BadQuery("The rows of VALUES differ in length");
      const Field own = TypeOf(cells.emplace_back(EvaluateConstant(row[i], settings_)));
      const auto common = CommonType(type, own, settings_->dialect, /*promotes_strings=*/false);
      if (!common)
        throw row[i]->place.Mark(BadQuery("Column {} of VALUES holds both {} and {}", i + 1,
                                          TypeName(type, settings_->dialect),
                                          TypeName(own, settings_->dialect)));
      type = *common;
    }
    const ExprPtr& first = values.rows[0][i];
    type.name = first->form == Expr::kAlias ? first->parts[0]
                : athena()                  ? fmt::format("_col{}", i)
                                            : fmt::format("col{}", i + 1);
    Column& column = records.children.emplace_back(MakeColumn(type));
    Tally unused;
    for (const Column& cell : cells)
      AppendAll(CastColumn(cell, type, CastMode::kStrict, settings_->dialect, *settings_, unused),
                column);
  }
  return MemoryRelation(context_->session(), std::move(records));
}

}  // namespace mastic
