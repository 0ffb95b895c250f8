#include "sql/relation.h"

#include "base/text.h"
#include "engine/derived/frames.h"
#include "sql/table.h"

namespace mastic {

Field Relation::Schema() const {
  Field schema = MakeSchema();
  for (const Attribute& attribute : columns)
    schema.children.push_back(Named(attribute.name, attribute.column->type));
  return schema;
}

Terms Relation::ColumnTerms() const {
  Terms terms;
  for (const Attribute& attribute : columns) terms.push_back(attribute.column);
  return terms;
}

Relation Stamped(Relation relation) {
  relation.frame = NewColumnId();
  // Most columns have one history, and so can go on sharing it.
  std::map<const Lineage*, std::shared_ptr<const Lineage>> longer;
  for (Attribute& attribute : relation.columns) {
    auto& lineage = longer[attribute.lineage.get()];
    if (!lineage) lineage = std::make_shared<Lineage>(relation.frame, attribute.lineage);
    attribute.lineage = lineage;
  }
  return relation;
}

ExprPtr Refer(const Attribute& attribute) {
  return MakeExpr({.form = Expr::kName,
                   .parts = {attribute.name},
                   .column = attribute.identity,
                   .exact = attribute.column->column});
}

Exprs ReferAll(const Attributes& attributes) {
  Exprs exprs(attributes.size());
  std::ranges::transform(attributes, exprs.begin(), Refer);
  return exprs;
}

Relation ReadTable(std::shared_ptr<Table> table, const Field& schema) {
  Plan read{.step = Plan::kRead, .table = std::move(table)};
  Relation relation;
  const auto add = [&](const Field& type) {
    const ColumnId id = NewColumnId();
    return read.columns.emplace_back(Definition{id, ColumnTerm(id, type)}).term;
  };
  for (const Field& column : schema.children)
    relation.columns.push_back({column.name, add(column)});
  add(WithNullable(Scalar(Kind::kString), false));
  relation.plan = MakePlan(std::move(read));
  return relation;
}

Relation MemoryRelation(Session& session, Column records) {
  const Field schema = TypeOf(records);
  for (size_t i = 0; i < records.children.size(); ++i) records.children[i].name = std::to_string(i);
  FramePtr frame = MemoryFrame(session, std::move(records));
  return ReadTable(LazyTable("rows in memory", frame->EmptySchema(), [frame] { return frame; }),
                   schema);
}

Relation Renumbered(const Relation& relation) {
  Relation fresh{
      .columns = relation.columns, .hidden = relation.hidden, .file_count = relation.file_count};
  Plan rename{.step = Plan::kRename, .inputs = {relation.plan}};
  for (Attributes* attributes : {&fresh.columns, &fresh.hidden}) {
    for (Attribute& attribute : *attributes)
      attribute.column =
          rename.columns.emplace_back(Definition{NewColumnId(), attribute.column}).column();
  }
  fresh.plan = MakePlan(std::move(rename));
  return fresh;
}

Relation Qualified(Relation relation, const Names& qualifier) {
  // The keys that a join hides are those of tables that can no longer be named.
  std::erase_if(relation.hidden,
                [](const Attribute& attribute) { return !attribute.name.starts_with('$'); });
  relation.dropped.clear();
  for (Attributes* attributes : {&relation.columns, &relation.hidden}) {
    for (Attribute& attribute : *attributes) attribute.qualifier = qualifier;
  }
  return relation;
}

Relation WithNames(Relation relation, const Names& names) {
  if (names.size() != relation.columns.size())
    throw BadQuery("There are {}, but {}", Counted(std::ssize(relation.columns), "column"),
                   Counted(std::ssize(names), "name"));
  for (size_t i = 0; i < names.size(); ++i)
    relation.columns[i] = {names[i], relation.columns[i].column};
  return relation;
}

Relation Limited(Relation relation, int64_t offset, int64_t limit) {
  if (offset < 0 || limit < 0) throw BadQuery("A limit or offset cannot be negative");
  relation.plan =
      MakePlan({.step = Plan::kLimit, .inputs = {relation.plan}, .offset = offset, .limit = limit});
  return relation;
}

}  // namespace mastic
