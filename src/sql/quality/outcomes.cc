#include "sql/quality/outcomes.h"

#include <algorithm>

#include "base/text.h"
#include "engine/derived/frames.h"
#include "frame/json_printer.h"
#include "frame/merge.h"
#include "frame/type_names.h"
#include "sql/quality/checks.h"
#include "sql/results.h"

namespace mastic {
namespace {

/// To the rules, a choice of int and long is a number.
Relation Judged(const FramePtr& frame) {
  const Field schema = frame->SchemaForQueries();
  const Field judged = WrittenType(schema);
  return FromFrame(judged == schema ? frame : frame->Then(MakeConform(judged)), judged);
}

Resolver WithFrames(const Resolver& resolver, NamedFrames::const_iterator next,
                    NamedFrames::const_iterator end) {
  if (next == end) return resolver;
  return WithFrames(resolver.WithTable(next->first, Judged(next->second)), std::next(next), end);
}

/// The frame as a relation, with a hidden column for each rule's test of a row.
class CheckedRows {
 public:
  CheckedRows(SqlContext& context, const FramePtr& frame, const NamedFrames& others,
              const std::vector<Rule>& rules)
      : input_(Judged(frame)),
        schema_(WrittenType(frame->SchemaForQueries())),
        resolver_(WithFrames(Resolver(context).WithTable("primary", input_), others.begin(),
                             others.end())) {
    Exprs items = ReferAll(input_.columns);
    for (const Rule& rule : rules) Add(rule, items);
    tested_ = resolver_.Select(input_, {.items = items});
  }

  const Field& schema() const { return schema_; }
  const Check& check(const Rule& rule) const { return checks_.at(&rule); }
  Exprs InputColumns() const {
    return ReferAll(
        {tested_.columns.begin(), tested_.columns.begin() + std::ssize(input_.columns)});
  }
  Relation Select(Exprs items) const {
    return resolver_.Select(tested_, {.items = std::move(items)});
  }

  /// Null if the rule does not judge rows.
  ExprPtr Passes(const Rule& rule) const {
    if (rule.parts.empty())
      return places_.contains(&rule) ? Refer(tested_.columns[places_.at(&rule)]) : nullptr;
    ExprPtr all;
    for (const Rule& part : rule.parts) {
      const ExprPtr passes = Passes(part);
      if (!passes) return nullptr;
      all = all ? CallExpr(rule.type, {all, passes}) : passes;
    }
    return all;
  }

 private:
  void Add(const Rule& rule, Exprs& items) {
    for (const Rule& part : rule.parts) Add(part, items);
    if (!rule.parts.empty()) return;
    try {
      const Check& added = checks_[&rule] = CheckOf(resolver_, input_, rule);
      if (!added.row_test && added.failure.empty()) return;
      if (!added.row_test && EqualsIgnoringCase(rule.type, "ColumnExists")) return;
      places_[&rule] = items.size();
      const ExprPtr test =
          added.row_test ? Filled("NOT ? OR ?", {added.in_scope, added.row_test}) : BoolExpr(false);
      items.push_back(AliasExpr(test, fmt::format("$rule {}", items.size())));
      resolver_.Select(input_, {.items = {test}});
    } catch (const Error& error) {
      throw error.At(fmt::format("The rule {}", rule.text));
    }
  }

  Relation input_;
  Field schema_;
  Resolver resolver_;
  Relation tested_;
  std::map<const Rule*, Check> checks_;
  std::map<const Rule*, size_t> places_;
};

/// The metrics of all rules, and what they come to.
class Measures {
 public:
  Measures(SqlContext& context, const CheckedRows& rows, const std::vector<Rule>& rules)
      : rows_(rows) {
    Exprs items = {CallExpr("count", {})};
    for (const Rule& rule : rules) Add(rule, items);
    values_ = Concatenate(Collect(context, rows.Select(std::move(items))));
  }

  /// Why the rule fails, if it does. Adds its metrics to `metrics`.
  Names Failures(const Rule& rule, std::map<std::string, double>& metrics) const {
    Names failures;
    bool any_passes = false;
    for (const Rule& part : rule.parts) {
      const Names of_part = Failures(part, metrics);
      any_passes |= of_part.empty();
      failures.insert(failures.end(), of_part.begin(), of_part.end());
    }
    if (!rule.parts.empty()) return any_passes && rule.type == "or" ? Names() : failures;
    const Check& check = rows_.check(rule);
    if (!check.failure.empty()) return {check.failure};
    const auto values = std::span(values_.children).subspan(places_.at(&rule));
    if (!values[0].IsNull(0)) metrics[check.metric_name] = values[0].Floating(0);
    // With no rows to look at, most metrics have no value, and no row breaks the rule.
    if (values[1].Integer(0) != 0 || (values[0].IsNull(0) && values[2].Integer(0) == 0)) return {};
    return {fmt::format("{} is {}, which does not meet the rule", check.metric_name,
                        values[0].IsNull(0) ? "null" : JsonPrinter(values[0]).Text(0))};
  }

 private:
  /// Adds the metric, whether it is as wanted, and how many rows are in scope.
  void Add(const Rule& rule, Exprs& items) {
    for (const Rule& part : rule.parts) Add(part, items);
    if (!rule.parts.empty() || !rows_.check(rule).failure.empty()) return;
    const Check& check = rows_.check(rule);
    const ExprPtr metric = CastExpr(check.metric(rows_.Passes(rule)), MakeField("", Kind::kDouble));
    places_[&rule] = items.size();
    items.insert(items.end(),
                 {metric, Meets(metric, check.wanted), CallExpr("count_if", {check.in_scope})});
  }

  const CheckedRows& rows_;
  std::map<const Rule*, size_t> places_;
  Column values_;
};

}  // namespace

FramePtr RuleOutcomes(SqlContext& context, const FramePtr& frame, const NamedFrames& others,
                      const std::vector<Rule>& rules) {
  const CheckedRows rows(context, frame, others, rules);
  const Measures measures(context, rows, rules);
  Column outcomes =
      MakeColumn(ParseType("struct<Rule:string,Outcome:string,FailureReason:string,"
                           "EvaluatedMetrics:map<string,double>>"));
  for (const Rule& rule : rules) {
    std::map<std::string, double> metrics;
    const Names failures = measures.Failures(rule, metrics);
    outcomes.children[0].PushBytes(rule.text);
    outcomes.children[1].PushBytes(failures.empty() ? "Passed" : "Failed");
    failures.empty() ? outcomes.children[2].PushNulls(1)
                     : outcomes.children[2].PushBytes(Join(failures, "\n"));
    Column& entries = outcomes.children[3];
    for (const auto& [name, value] : metrics) {
      entries.children[0].PushBytes(name);
      entries.children[1].Push(value);
    }
    entries.EndList();
    ++outcomes.length;
  }
  return MemoryFrame(context.session(), std::move(outcomes));
}

FramePtr RowOutcomes(SqlContext& context, const FramePtr& frame, const NamedFrames& others,
                     const std::vector<Rule>& rules) {
  const CheckedRows rows(context, frame, others, rules);
  const ExprPtr no_text = Filled("CAST(NULL AS string)", {});
  std::array<Exprs, 3> lists = {Exprs{no_text}, Exprs{no_text}, Exprs{no_text}};
  auto& [passed, failed, skipped] = lists;
  Exprs tests = {BoolExpr(true), BoolExpr(true)};
  for (const Rule& rule : rules) {
    const ExprPtr text = TextExpr(rule.text);
    if (const ExprPtr passes = rows.Passes(rule)) {
      passed.push_back(Filled("if(?, ?, NULL)", {passes, text}));
      failed.push_back(Filled("if(?, NULL, ?)", {passes, text}));
      tests.push_back(passes);
    } else {
      skipped.push_back(text);
    }
  }
  Exprs items = rows.InputColumns();
  for (const Exprs& list : lists)
    items.push_back(CallExpr("array_compact", {CallExpr("array", list)}));
  items.push_back(Filled("if(?, 'Passed', 'Failed')", {CallExpr("least", tests)}));
  Field schema = rows.schema();
  const Field added = ParseType(
      "struct<DataQualityRulesPass:array<string>,DataQualityRulesFail:array<string>,"
      "DataQualityRulesSkip:array<string>,DataQualityEvaluationResult:string>");
  for (const Field& field : added.children) {
    if (FindChild(schema, field.name) != nullptr)
      throw BadInput("The frame already has a field {}", field.name).Hint("Drop it first.");
    schema.children.push_back(field);
  }
  return RowsOf(context, rows.Select(std::move(items)), schema, false);
}

}  // namespace mastic
