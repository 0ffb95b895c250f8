#include "sql/planner/plain_pipeline.h"

#include "base/packing.h"
#include "eval/sql_cast.h"

namespace mastic {
namespace {

/// A column or a constant, or the cast of its one argument.
struct PlainTerm {
  Field type;
  ColumnId column = 0;
  std::shared_ptr<Column> value;
  std::string cast;
  std::vector<PlainTerm> args;

  void serialize(auto& archive) { archive(type, column, value, cast, args); }

  TermPtr Remake() const {
    if (!cast.empty()) return RemakeCast(args[0].Remake(), type, cast);
    return value ? ConstantTerm(*value) : ColumnTerm(column, type);
  }
};

struct PlainPipeline {
  std::vector<std::pair<Field, PlainTerm>> inputs;
  Projection projection;
  std::vector<std::vector<std::pair<ColumnId, PlainTerm>>> steps;
  std::vector<PlainTerm> columns;
  Field schema;

  void serialize(auto& archive) { archive(inputs, projection, steps, columns, schema); }
};

PlainTerm Flatten(const Term& term, bool& is_plain) {
  PlainTerm plain{term.type, term.column, term.value, term.cast};
  if (!term.cast.empty()) plain.args = {Flatten(*term.args[0], is_plain)};
  is_plain &= !term.cast.empty() || term.op == Term::kColumn || term.op == Term::kConstant;
  return plain;
}

}  // namespace

Recipe RecipeOf(const Pipeline& pipeline, const Terms& columns, const Field& schema) {
  bool is_plain = pipeline.file_name == 0;
  PlainPipeline plain{.projection = pipeline.projection, .schema = schema};
  for (const Pipeline::Input& input : pipeline.inputs)
    plain.inputs.emplace_back(input.stored, Flatten(*input.column, is_plain));
  for (const Pipeline::Step& step : pipeline.steps) {
    is_plain &= step.plan->step == Plan::kCompute || step.plan->step == Plan::kRename;
    auto& definitions = plain.steps.emplace_back();
    for (const Definition& column : step.plan->columns)
      definitions.emplace_back(column.id, Flatten(*column.term, is_plain));
  }
  for (const TermPtr& column : columns) plain.columns.push_back(Flatten(*column, is_plain));
  return is_plain ? Recipe{"Query", Pack(plain)} : Recipe();
}

TransformPtr RemakeQueryStep(const Recipe& recipe) {
  const auto plain = Unpack<PlainPipeline>(recipe.arguments);
  Pipeline pipeline{.projection = plain.projection};
  for (const auto& [stored, column] : plain.inputs)
    pipeline.inputs.push_back({stored, column.Remake()});
  for (const auto& definitions : plain.steps) {
    const auto plan = std::make_shared<Plan>(Plan::kCompute);
    for (const auto& [id, term] : definitions) plan->columns.push_back({id, term.Remake()});
    pipeline.steps.push_back({plan});
  }
  Terms columns;
  for (const PlainTerm& column : plain.columns) columns.push_back(column.Remake());
  return MakeQueryStep(std::move(pipeline), std::move(columns), plain.schema);
}

}  // namespace mastic
