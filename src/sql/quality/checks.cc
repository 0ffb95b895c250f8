#include "sql/quality/checks.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "expr/parser.h"
#include "sql/results.h"

namespace mastic {
namespace {

/// What a rule's condition is about.
enum class Subject { kNothing, kMetric, kEachValue };

struct RuleType {
  std::string_view name;
  /// How many parameters it has; -1 for one or more.
  int parameters;
  Subject subject;
  std::string_view metric_name;
  /// In these, :c is the first column where the row is in scope, :d the second, :key all of them,
  /// :scope whether the row is in scope, and :ok the row's test. With kEachValue, `row_test` is the
  /// value that the condition is about. With no `metric`, it is the share of rows that pass.
  std::string_view row_test;
  std::string_view metric;
};

constexpr std::string_view kAlone = "count(*) OVER (PARTITION BY :scope, :key) = 1";

constexpr std::array kRuleTypes = std::to_array<RuleType>({
    {"AggregateMatch", 2, Subject::kMetric, "AggregateMatch", "", ""},
    {"ColumnCorrelation", 2, Subject::kMetric, "ColumnCorrelation", "", "corr(:c, :d)"},
    {"ColumnCount", 0, Subject::kMetric, "ColumnCount", "", ""},
    {"ColumnDataType", 1, Subject::kEachValue, "ColumnDataType.Compliance", ":c", ""},
    {"ColumnExists", 1, Subject::kNothing, "ColumnExists", "", "1"},
    {"ColumnLength", 1, Subject::kEachValue, "ColumnLength.Compliance", "coalesce(length(:c), 0)",
     ""},
    {"ColumnValues", 1, Subject::kEachValue, "ColumnValues.Compliance", ":c", ""},
    {"Completeness", 1, Subject::kMetric, "Completeness", ":c IS NOT NULL", ""},
    {"CustomSql", 1, Subject::kMetric, "CustomSQL", "", ""},
    {"DataFreshness", 1, Subject::kEachValue, "DataFreshness.Compliance",
     "unix_timestamp(current_timestamp()) - unix_timestamp(CAST(:c AS timestamp))", ""},
    {"DistinctValuesCount", 1, Subject::kMetric, "DistinctValuesCount", "", "count(DISTINCT :c)"},
    {"IsComplete", 1, Subject::kNothing, "Completeness", ":c IS NOT NULL", ""},
    {"IsPrimaryKey", -1, Subject::kNothing, "Uniqueness", kAlone, ""},
    {"IsUnique", -1, Subject::kNothing, "Uniqueness", kAlone, ""},
    {"Mean", 1, Subject::kMetric, "Mean", "", "avg(:c)"},
    {"ReferentialIntegrity", 2, Subject::kMetric, "ReferentialIntegrity", "", ""},
    {"RowCountMatch", 1, Subject::kMetric, "RowCountMatch", "", ""},
    {"RowCount", 0, Subject::kMetric, "RowCount", "", "count_if(:scope)"},
    {"StandardDeviation", 1, Subject::kMetric, "StandardDeviation", "", "stddev_pop(:c)"},
    {"Sum", 1, Subject::kMetric, "Sum", "", "sum(:c)"},
    {"UniqueValueRatio", 1, Subject::kMetric, "UniqueValueRatio", kAlone,
     "count_if(:scope AND :ok) / count(DISTINCT :c)"},
    {"Uniqueness", -1, Subject::kMetric, "Uniqueness", kAlone, ""},
});

const RuleType& TypeOfRule(const Rule& rule) {
  const auto* type = std::ranges::find_if(
      kRuleTypes, [&](const RuleType& each) { return EqualsIgnoringCase(each.name, rule.type); });
  if (type != kRuleTypes.end()) return *type;
  Names names(kRuleTypes.size());
  std::ranges::transform(kRuleTypes, names.begin(), &RuleType::name);
  throw rule.place.Mark(Unsupported("The rule type {} is not supported", rule.type)
                            .Hint(fmt::format("The types are {}.", Join(names))));
}

ExprPtr Parsed(std::string_view sql, Parameters parameters) {
  return Parser(std::string(sql), Dialect::kSpark, std::move(parameters)).Expression();
}

ExprPtr Equals(const ExprPtr& value, const RuleOperand& operand) {
  switch (operand.form) {
    case RuleOperand::kNull: return Filled("? IS NULL", {value});
    case RuleOperand::kEmpty: return Filled("CAST(? AS string) = ''", {value});
    case RuleOperand::kWhitespace: return Filled(R"(CAST(? AS string) RLIKE '^\\s+$')", {value});
    default: return CallExpr("=", {value, operand.value});
  }
}

/// Halves keep a long list from nesting deeply.
ExprPtr EqualsAny(const ExprPtr& value, std::span<const RuleOperand> operands) {
  if (operands.size() == 1) return Equals(value, operands[0]);
  const size_t half = operands.size() / 2;
  return CallExpr(
      "or", {EqualsAny(value, operands.first(half)), EqualsAny(value, operands.subspan(half))});
}

ExprPtr IsOfType(const ExprPtr& value, const RuleCondition& condition) {
  const ExprPtr& name = condition.operands[0].value;
  const std::string type =
      name && name->form == Expr::kLiteral && name->value->kind == Kind::kString
          ? Lower(name->value->Bytes(0))
          : "";
  if (condition.operation != "=" ||
      !IsAmong(type, "boolean date timestamp integer long float double"))
    throw BadInput(
        "ColumnDataType takes = and one of BOOLEAN, DATE, TIMESTAMP, INTEGER, LONG, FLOAT and "
        "DOUBLE");
  const ExprPtr test = Parsed(
      ":c IS NULL OR try_cast(CAST(:c AS string) AS " + type + ") IS NOT NULL", {{"c", value}});
  return condition.is_negated ? CallExpr("not", {test}) : test;
}

/// The metric of a rule that has its own queries.
std::function<ExprPtr(const ExprPtr&)> Fixed(ExprPtr value) {
  return [value = std::move(value)](const ExprPtr& /*passes*/) { return value; };
}

Relation Resolved(const Resolver& resolver, const std::string& sql) {
  Parser parser(sql, Dialect::kSpark);
  const QueryPtr query = parser.FullQuery();
  parser.ExpectEnd();
  return resolver.Resolve(*query);
}

ExprPtr OneNumber(const Resolver& resolver, const std::string& sql) {
  Column rows = Concatenate(Collect(resolver.context(), Limited(Resolved(resolver, sql), 0, 2)));
  if (rows.length != 1 || rows.children.size() != 1)
    throw BadInput("The query must give one number");
  return LiteralExpr(std::move(rows.children[0]));
}

std::string ColumnSql(std::string_view name) { return InBackticks(Trim(name)); }

/// The value of "sum(amount)" or "avg(other.amount)".
ExprPtr AggregateOf(const Resolver& resolver, const Relation& input, const std::string& text) {
  const ExprPtr call = ParseExpression(text);
  if (call->form != Expr::kCall || !IsAmong(Lower(call->name), "sum avg") ||
      call->args.size() != 1 || call->args[0]->parts.empty())
    throw BadInput("{} is not the sum or avg of a column", Excerpt(text));
  const Names& name = call->args[0]->parts;
  const bool is_own = name.size() == 1 || !resolver.Places(input, name[0]).empty();
  return OneNumber(resolver,
                   fmt::format("SELECT {} FROM {}", text, ColumnSql(is_own ? "primary" : name[0])));
}

/// Whether a row's values in `columns` are those of a row of `table` in `others`.
ExprPtr IsAmongRows(const Names& columns, const std::string& table, const Names& others,
                    std::string_view comparison) {
  if (columns.size() != others.size()) throw BadInput("The two lists of columns differ in length");
  Names items;
  Names tests;
  for (size_t i = 0; i < columns.size(); ++i) {
    items.push_back(fmt::format("{} AS `$key {}`", ColumnSql(others[i]), i));
    tests.push_back(fmt::format("`$key {}` {} {}", i, comparison, ColumnSql(columns[i])));
  }
  return ParseExpression(fmt::format("EXISTS (SELECT 1 FROM (SELECT {} FROM {}) WHERE {})",
                                     Join(items), table, Join(tests, " AND ")));
}

/// Completes the check of a rule that looks at other frames or has its own query. False for others.
bool CheckAcrossFrames(const Resolver& resolver, const Relation& input, const Rule& rule,
                       std::string_view type, Check& check) {
  const std::string& first = rule.parameters.front();
  const std::string& last = rule.parameters.back();
  if (type == "CustomSql" && rule.condition) {
    check.metric = Fixed(OneNumber(resolver, first));
  } else if (type == "CustomSql") {
    const Names columns = ChildNames(Resolved(resolver, first).Schema());
    check.row_test = IsAmongRows(columns, "(" + first + "\n)", columns, "<=>");
    check.wanted = rule.threshold.value_or(check.wanted);
  } else if (type == "RowCountMatch") {
    check.metric = Fixed(OneNumber(
        resolver, "SELECT (SELECT count(*) FROM `primary`) / greatest(1, count(*)) FROM " +
                      ColumnSql(first)));
  } else if (type == "AggregateMatch") {
    check.metric = Fixed(Filled("CAST(? AS double) / ?", {AggregateOf(resolver, input, first),
                                                          AggregateOf(resolver, input, last)}));
  } else if (type == "ReferentialIntegrity") {
    const size_t dot = last.find('.');
    if (dot == std::string::npos)
      throw BadInput("Name the other columns as frame.column or frame.{{a,b}}");
    const std::string others = ReplaceAll(ReplaceAll(last.substr(dot + 1), "{", ""), "}", "");
    check.row_test = IsAmongRows(SplitText(first, ','), ColumnSql(last.substr(0, dot)),
                                 SplitText(others, ','), "=");
  } else {
    return false;
  }
  if (check.row_test)
    check.metric = [](const ExprPtr& passes) { return Filled("count_if(?) / count(*)", {passes}); };
  return true;
}

}  // namespace

ExprPtr Filled(const std::string& sql, const Exprs& arguments) {
  Parameters parameters;
  for (const ExprPtr& argument : arguments)
    parameters.emplace(std::to_string(parameters.size()), argument);
  return Parsed(sql, std::move(parameters));
}

ExprPtr Meets(const ExprPtr& value, const RuleCondition& condition) {
  const std::string& operation = condition.operation;
  const std::vector<RuleOperand>& operands = condition.operands;
  ExprPtr test;
  if (IsAmong(operation, "= in")) {
    test = EqualsAny(value, operands);
  } else if (!operands.front().value || !operands.back().value) {
    throw BadInput("NULL, EMPTY and WHITESPACES_ONLY go only with =, !=, in and not in");
  } else if (operation == "between") {
    test = Filled("? > ? AND ? < ?", {value, operands[0].value, value, operands[1].value});
  } else if (operation == "matches") {
    test =
        Filled(R"(CAST(? AS string) RLIKE concat('^(?:', ?, ')\\z'))", {value, operands[0].value});
  } else {
    test = Filled("? " + operation + " ?", {value, operands[0].value});
  }
  return Filled(condition.is_negated ? "NOT coalesce(?, false)" : "coalesce(?, false)", {test});
}

void RequireKnown(const Rule& rule) {
  if (!rule.parts.empty())
    return static_cast<void>(std::ranges::for_each(rule.parts, RequireKnown));
  const RuleType& type = TypeOfRule(rule);
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) throw rule.place.Mark(BadInput("{} {}", type.name, what));
  };
  require(type.parameters < 0 ? !rule.parameters.empty()
                              : std::ssize(rule.parameters) == type.parameters,
          "takes " + Counted(std::abs(type.parameters), "parameter") + " in quotes");
  // With no condition, CustomSql gives the rows that pass.
  const bool gives_rows = type.name == "CustomSql" && !rule.condition;
  require(gives_rows || rule.condition.has_value() == (type.subject != Subject::kNothing),
          rule.condition ? "takes no condition" : "needs a condition, such as > 0");
  require(!rule.threshold || gives_rows || type.subject == Subject::kEachValue,
          "takes no threshold");
  require(rule.where.empty() || !IsAmong(type.name,
                                         "AggregateMatch ColumnCount ColumnExists CustomSql "
                                         "ReferentialIntegrity RowCountMatch"),
          "takes no where");
}

Check CheckOf(const Resolver& resolver, const Relation& input, const Rule& rule) {
  const RuleType& type = TypeOfRule(rule);
  const RuleCondition all{"=", false, {{.value = IntExpr(1)}}};
  const bool is_custom = IsAmong(type.name, "CustomSql RowCountMatch AggregateMatch");
  Check check{
      .metric_name =
          rule.parameters.empty() || is_custom
              ? fmt::format("Dataset.*.{}", type.metric_name)
              : fmt::format("{}.{}.{}", rule.parameters.size() > 1 ? "Multicolumn" : "Column",
                            Join(rule.parameters, ","), type.metric_name),
      .in_scope = rule.where.empty() ? BoolExpr(true)
                                     : Filled("coalesce(?, false)", {ParseExpression(rule.where)}),
      .wanted = (type.subject == Subject::kMetric ? rule.condition : rule.threshold).value_or(all)};
  if (type.name == "ColumnCount") {
    check.metric = Fixed(IntExpr(static_cast<int32_t>(input.columns.size())));
    return check;
  }
  if (!rule.parameters.empty() && CheckAcrossFrames(resolver, input, rule, type.name, check))
    return check;
  Exprs columns;
  ExprPtr is_complete = BoolExpr(true);
  for (const std::string& name : rule.parameters) {
    const bool is_whole_name = !resolver.Places(input, name).empty();
    const ExprPtr column = is_whole_name ? NameExpr({name}) : ParseColumnName(name);
    if (resolver.Places(input, column->parts.at(0)).empty())
      return {.failure = fmt::format("The frame has no column {}", name)};
    columns.push_back(rule.where.empty() ? column
                                         : Filled("if(?, ?, NULL)", {check.in_scope, column}));
    is_complete = Filled("? AND ? IS NOT NULL", {is_complete, column});
  }
  // Nulls are neither unique nor repeated; only a primary key cannot have them.
  const bool needs_values = type.name == "IsPrimaryKey";
  if (type.row_test == kAlone && !needs_values)
    check.in_scope = CallExpr("and", {check.in_scope, is_complete});
  Parameters parameters = {{"scope", check.in_scope}};
  if (!columns.empty())
    parameters.insert({{"c", columns.front()},
                       {"d", columns.back()},
                       {"key", columns.size() == 1 ? columns[0] : CallExpr("struct", columns)}});
  if (!type.row_test.empty()) check.row_test = Parsed(type.row_test, parameters);
  if (needs_values) check.row_test = CallExpr("and", {check.row_test, is_complete});
  if (type.subject == Subject::kEachValue)
    check.row_test =
        (type.name == "ColumnDataType" ? IsOfType : Meets)(check.row_test, *rule.condition);
  check.metric = [&type, parameters](const ExprPtr& passes) mutable {
    parameters["ok"] = passes;
    return Parsed(type.metric.empty() ? "count_if(:scope AND :ok) / count_if(:scope)" : type.metric,
                  parameters);
  };
  return check;
}

}  // namespace mastic
