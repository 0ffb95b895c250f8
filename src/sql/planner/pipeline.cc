#include "sql/planner/pipeline.h"

#include <cmath>

#include "base/text.h"
#include "eval/evaluator.h"
#include "frame/cast.h"
#include "sql/planner/plain_pipeline.h"

namespace mastic {
namespace {

class QueryStep : public Transform {
 public:
  QueryStep(Pipeline pipeline, Terms columns, Field schema)
      : pipeline_(std::move(pipeline)), columns_(std::move(columns)), schema_(std::move(schema)) {
    for (const Pipeline::Input& input : pipeline_.inputs) stored_.children.push_back(input.stored);
  }

  Projection Needs(const Projection& /*later*/) const override { return pipeline_.projection; }
  bool fixes_schema() const override { return true; }

  void Apply(Batch& batch, TaskLog& log) const override {
    batch.types_follow_values = false;
    if (batch.rows() > 0) {
      Rows rows = Take(batch, log);
      for (const Pipeline::Step& step : pipeline_.steps) Run(step, rows, batch.positions, log);
      if (rows.count() > 0) return Give(rows, batch.records);
    }
    batch.records = MakeColumn(schema_);
  }

 private:
  Rows Take(Batch& batch, TaskLog& log) const {
    CastLosses losses;
    Column records = Cast(std::move(batch.records), stored_, losses);
    if (!losses.overflows.empty()) {
      const auto& [row, text] = *losses.overflows.begin();
      throw BadInput("The value {} is too large for its column", text)
          .At(batch.Locate(row))
          .Hint("Widen the column's type.");
    }
    log.tally.Add("Values that are not of their column's type became null", losses.unconvertible,
                  Excerpt(losses.sample));
    Rows rows(records.length, log.tally);
    for (size_t i = 0; i < pipeline_.inputs.size(); ++i) {
      const Term& column = *pipeline_.inputs[i].column;
      Relabel(records.children[i], column.type);
      rows.Set(column.column, std::move(records.children[i]));
    }
    if (pipeline_.file_name != 0) {
      const std::string& uri = batch.origin->uri();
      rows.Set(pipeline_.file_name,
               {std::make_shared<Column>(
                    OneValue(Scalar(Kind::kString), uri.starts_with('/') ? "file://" + uri : uri)),
                true});
    }
    return rows;
  }

  void Give(Rows& rows, Column& records) const {
    // A column may be given twice, so each gets an ID of its own first.
    std::vector<ColumnId> ids;
    for (const TermPtr& column : columns_)
      rows.Set(ids.emplace_back(kOutputIds + std::ssize(ids)), rows.Get(column->column));
    rows.Retain(ids);
    records = MakeColumn(MakeSchema());
    records.length = rows.count();
    for (size_t i = 0; i < ids.size(); ++i)
      Relabel(records.children.emplace_back(rows.Release(ids[i])), schema_.children[i]);
  }

  static void Keep(RowList kept, Rows& rows, std::vector<int64_t>& positions) {
    rows.Keep(kept);
    std::vector<int64_t> of_kept(kept.size());
    std::ranges::transform(kept, of_kept.begin(), [&](int32_t row) { return positions[row]; });
    positions = std::move(of_kept);
  }

  static void Run(const Pipeline::Step& step, Rows& rows, std::vector<int64_t>& positions,
                  TaskLog& log) {
    const Plan& plan = *step.plan;
    if (plan.step == Plan::kUnnest) return Unnest(step, rows, positions);
    if (plan.step == Plan::kFilter) {
      const std::vector<int32_t> kept = rows.Matching(plan.tests[0]);
      rows.Retain(step.needed);
      if (std::ssize(kept) < rows.count()) Keep(kept, rows, positions);
    } else if (plan.step == Plan::kNumber) {
      // As in Spark, the task's number stands above 33 bits of the row's.
      int64_t& next =
          log.rows_numbered.try_emplace(plan.index, static_cast<int64_t>(log.task) << 33)
              .first->second;
      Column numbers = MakeColumn(Scalar(Kind::kLong));
      std::generate_n(numbers.values.Extend<int64_t>(numbers.length = rows.count()), rows.count(),
                      [&] { return next++; });
      rows.Set(plan.index, std::move(numbers));
    }
    for (const Definition& column : plan.columns) rows.Set(column.id, rows.Evaluate(column.term));
  }

  static void Unnest(const Pipeline::Step& step, Rows& rows, std::vector<int64_t>& positions) {
    const Plan& plan = *step.plan;
    const Vector lists = rows.Evaluate(plan.columns[0].term).Spread(rows.count());
    std::vector<int32_t> of_element;
    std::vector<int32_t> elements;
    Column indexes = MakeColumn(Scalar(Kind::kLong));
    const bool outer = plan.operation == "outer";
    for (int32_t row = 0; row < lists->length; ++row) {
      const int32_t count = lists->Offset(row + 1) - lists->Offset(row);
      for (int32_t i = 0; i < std::max(count, outer ? 1 : 0); ++i) {
        of_element.push_back(row);
        elements.push_back(count == 0 ? -1 : lists->Offset(row) + i);
        if (plan.index != 0) indexes.Push<int64_t>(i);
      }
    }
    rows.Retain(step.needed);
    Keep(of_element, rows, positions);
    rows.Set(plan.columns[0].id,
             outer ? TakeOrNull(lists->children[0], std::move(elements)) : lists->children[0]);
    if (plan.index != 0) rows.Set(plan.index, std::move(indexes));
  }

  static constexpr ColumnId kOutputIds = int64_t{1} << 62;

  Pipeline pipeline_;
  Terms columns_;
  Field schema_;
  Field stored_ = MakeSchema();
};

ValueRange::Limit LimitOf(const Column& value) {
  if (value.kind == Kind::kString) return std::string(value.Bytes(0));
  if (value.kind == Kind::kDouble)
    return std::isnan(value.Floating(0)) ? ValueRange::Limit() : value.Floating(0);
  return IsInteger(value.kind) || value.kind == Kind::kDate || IsTimestamp(value.kind)
             ? ValueRange::Limit(value.Integer(0))
             : ValueRange::Limit();
}

std::optional<ValueRange> RangeOf(const Term& test, const Term& column) {
  if (test.op == Term::kOr) {
    auto left = RangeOf(*test.args[0], column);
    const auto right = left ? RangeOf(*test.args[1], column) : std::nullopt;
    if (!right) return std::nullopt;
    // An unset limit is the least of all.
    left->least = std::min(left->least, right->least);
    left->greatest = left->greatest.index() == right->greatest.index()
                         ? std::max(left->greatest, right->greatest)
                         : ValueRange::Limit();
    return left;
  }
  if (test.op != Term::kCall || !IsAmong(test.name, "= < <=")) return std::nullopt;
  for (const size_t side : {0, 1}) {
    const Term* value = test.args[side].get();
    if (value->name == "widen" && IsInteger(value->type.kind)) value = value->args[0].get();
    const Term& other = *test.args[1 - side];
    if (value->op != Term::kColumn || value->column != column.column ||
        other.op != Term::kConstant || IsNullConstant(other))
      continue;
    const ValueRange::Limit limit = LimitOf(*other.value);
    return ValueRange{column.type.kind, side == 1 || test.name == "=" ? limit : ValueRange::Limit(),
                      side == 0 || test.name == "=" ? limit : ValueRange::Limit()};
  }
  return std::nullopt;
}

}  // namespace

std::shared_ptr<Transform> MakeQueryStep(Pipeline pipeline, Terms columns, Field schema) {
  return std::make_shared<QueryStep>(std::move(pipeline), std::move(columns), std::move(schema));
}

FramePtr Finish(Pipeline pipeline, const Terms& columns, const Field& schema) {
  const FramePtr frame = std::exchange(pipeline.frame, nullptr);
  Recipe recipe =
      frame->source().session().cluster ? RecipeOf(pipeline, columns, schema) : Recipe();
  const std::shared_ptr<Transform> step = MakeQueryStep(std::move(pipeline), columns, schema);
  step->recipe = std::move(recipe);
  return frame->Then(step);
}

std::vector<ValueRange> RangesOf(const Terms& tests, const Term& column) {
  std::vector<ValueRange> ranges;
  for (const TermPtr& test : tests) {
    if (auto range = RangeOf(*test, column)) ranges.push_back(std::move(*range));
  }
  return ranges;
}

}  // namespace mastic
