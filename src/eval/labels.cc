// The names that Spark gives to columns without an alias.

#include "base/text.h"
#include "eval/binder.h"
#include "eval/value_text.h"
#include "expr/parser.h"

namespace mastic {
namespace {

std::string LiteralLabel(const Column& value, const SqlSettings& settings) {
  if (value.IsNull(0)) return "NULL";
  if (value.kind == Kind::kBinary) return "X'" + ToHex(value.Bytes(0)) + "'";
  const std::string text = ValueText(value, 0, TextStyle::kSparkCast, settings);
  const bool is_time = value.kind == Kind::kDate || IsTimestamp(value.kind);
  return is_time ? fmt::format("{} '{}'", SqlTypeName(TypeOf(value)), text) : text;
}

/// Fills in the places of a Function's label.
std::string Fill(std::string_view form, const Names& args) {
  std::string label;
  for (size_t open = form.find('{');
       open < form.find('}') && form.find('}') != std::string_view::npos; open = form.find('{')) {
    const std::string_view field = form.substr(open + 1, form.find('}') - open - 1);
    const size_t first =
        std::min<size_t>(ParseInteger(field.substr(0, field.find('*'))).value_or(0), args.size());
    const size_t end = field.ends_with('*') ? args.size() : std::min(first + 1, args.size());
    label.append(form.substr(0, open))
        .append(
            Join({args.begin() + static_cast<int>(first), args.begin() + static_cast<int>(end)}));
    form.remove_prefix(open + field.size() + 2);
  }
  return label.append(form);
}

bool NamesField(const Expr& expr) {
  return expr.form == Expr::kCall && expr.name == "." && expr.args[1]->form == Expr::kLiteral;
}

}  // namespace

std::string Binder::GivenName(const Expr& expr) {
  if (expr.form == Expr::kName || expr.form == Expr::kAlias) return expr.parts.back();
  return NamesField(expr) ? std::string(expr.args[1]->value->Bytes(0)) : "";
}

std::string Binder::Describe(const Expr& expr) {
  EmptyScope no_names;
  Binder binder(std::make_shared<SqlSettings>(), no_names);
  // As inside a lambda, labels then do not ask for types.
  binder.context_.variables.emplace_back("", nullptr);
  return binder.Label(expr);
}

std::string Binder::ColumnName(const Expr& expr) {
  // A cast keeps a column's name; several do only in a DataFrame's call.
  const Expr* inner = &expr;
  while (inner->form == Expr::kCast && inner->name != "literal" &&
         (inner == &expr || !inner->place.text))
    inner = inner->args[0].get();
  if (inner->form == Expr::kName && inner->parts.size() == 1) return Label(*inner);
  return inner->form == Expr::kName || inner->form == Expr::kAlias ? inner->parts.back()
                                                                   : Label(expr);
}

std::string Binder::Label(const Expr& expr) {
  switch (expr.form) {
    case Expr::kLiteral: return LiteralLabel(*expr.value, *settings_);
    case Expr::kName: {
      const bool is_variable = expr.column == 0 && FindVariable(expr.parts[0]) != nullptr;
      const auto found = is_variable || (expr.column != 0 && !context_.variables.empty())
                             ? std::nullopt
                             : scope_.Find(expr);
      Names parts(expr.parts.begin() + (found ? static_cast<int>(found->parts) - 1 : 0),
                  expr.parts.end());
      if (is_variable) parts[0] = "namedlambdavariable()";
      if (!found && context_.variables.empty()) return Lower(parts[0]) + "()";
      return parts.size() == 1 ? parts[0] : Join(parts, ".");
    }
    case Expr::kStar: return "*";
    case Expr::kCast:
      if (expr.name == "literal") return LiteralLabel(*BindCast(expr)->value, *settings_);
      return fmt::format("{}({} AS {})", Upper(expr.name), Label(*expr.args[0]),
                         SqlTypeName(expr.type));
    case Expr::kAlias: return fmt::format("{} AS {}", Label(*expr.args[0]), expr.parts[0]);
    case Expr::kSortKey:
      return fmt::format("{} {} NULLS {}", Label(*expr.args[0]), expr.descending ? "DESC" : "ASC",
                         expr.nulls_first.value_or(!expr.descending) ? "FIRST" : "LAST");
    case Expr::kLambda: {
      const Within within(*this, context_);
      for (const std::string& name : expr.parts) context_.variables.emplace_back(name, nullptr);
      return fmt::format("lambdafunction({}, {})", Label(*expr.args[0]),
                         Join(Names(expr.parts.size(), "namedlambdavariable()")));
    }
    case Expr::kSubquery:
      if (expr.args.empty())
        return fmt::format("{}({})", expr.name.empty() ? "scalarsubquery" : "exists",
                           labels_[&expr]);
      return fmt::format("({} IN (listquery()))", Label(*expr.args[0]));
    default: break;
  }
  std::string label = CallLabel(expr);
  if (expr.filter) label += fmt::format(" FILTER (WHERE {})", Label(*expr.filter));
  return expr.window ? label + WindowLabel(expr) : label;
}

std::string Binder::CallLabel(const Expr& call) {
  Names args;
  const bool counts_rows = call.name == "count" && !call.distinct && call.args.size() == 1 &&
                           call.args[0]->form == Expr::kStar;
  for (const ExprPtr& argument : counts_rows                  ? Exprs{IntExpr(1)}
                                 : context_.variables.empty() ? ExpandStars(call.args)
                                                              : call.args)
    args.push_back(Label(*argument));
  const auto registered = settings_->functions.find(call.name);
  if (const auto callback =
          registered != settings_->functions.end() ? registered->second : call.callback)
    return fmt::format("{}({})", callback->name,
                       Fill(call.label.empty() ? "{*}" : call.label, args));
  if (call.name == "case") {
    std::string label = "CASE";
    for (size_t i = 0; i + 1 < args.size(); i += 2)
      label += fmt::format(" WHEN {} THEN {}", args[i], args[i + 1]);
    return label + (args.size() % 2 == 1 ? " ELSE " + args.back() : "") + " END";
  }
  std::string form = call.label.empty() && labels_.contains(&call) ? labels_.at(&call) : call.label;
  for (const Function* function : Visible(call.name)) {
    const std::vector<FunctionParameter> parameters = ParametersOf(*function);
    if (parameters.size() < args.size() && (parameters.empty() || !parameters.back().repeats))
      continue;
    if (parameters.size() > args.size() && !parameters[args.size()].optional &&
        !parameters[args.size()].repeats)
      continue;
    for (size_t i = args.size(); i < parameters.size() && !parameters[i].default_value.empty(); ++i)
      args.push_back(Label(*ParseExpression(parameters[i].default_value)));
    if (form.empty()) form = function->label;
    break;
  }
  if (call.distinct && !args.empty()) args[0] = "DISTINCT " + args[0];
  if (form.find_first_of("{(") != std::string::npos)
    return Fill(ReplaceAll(form, "{name}", call.name), args);
  return fmt::format("{}({})", form.empty() ? call.name : form, Join(args));
}

std::string Binder::WindowLabel(const Expr& call) {
  WindowSpec window = *call.window;
  if (const WindowSpec* base = scope_.FindWindow(window.base)) window = *base;
  const auto list = [&](const Exprs& keys, bool sorts) {
    Names labels;
    for (const ExprPtr& key : keys)
      labels.push_back(Label(*key) +
                       (sorts && key->form != Expr::kSortKey ? " ASC NULLS FIRST" : ""));
    return Join(labels);
  };
  const auto bound = [&](const FrameBound& end) -> std::string {
    if (end.side == FrameBound::kCurrentRow) return "CURRENT ROW";
    return (end.offset ? Label(*end.offset) : "UNBOUNDED") +
           (end.side < FrameBound::kCurrentRow ? " PRECEDING" : " FOLLOWING");
  };
  Names parts;
  if (!window.partition.empty()) parts.push_back("PARTITION BY " + list(window.partition, false));
  if (!window.order.empty()) parts.push_back("ORDER BY " + list(window.order, true));
  if (call.name == "lag" || call.name == "lead") {
    std::string offset = call.args.size() > 1 ? Label(*call.args[1]) : "1";
    if (call.name == "lag") offset = offset.starts_with('-') ? offset.substr(1) : "-" + offset;
    parts.push_back(fmt::format("ROWS BETWEEN {0} FOLLOWING AND {0} FOLLOWING", offset));
  } else {
    const bool ranks = IsAmong(call.name, "row_number rank dense_rank percent_rank ntile");
    const bool by_rows = ranks || window.order.empty();
    const WindowFrame frame = window.frame.value_or(WindowFrame{
        by_rows ? "ROWS" : "RANGE",
        {FrameBound::kUnboundedPreceding},
        {window.order.empty() ? FrameBound::kUnboundedFollowing : FrameBound::kCurrentRow}});
    parts.push_back(
        fmt::format("{} BETWEEN {} AND {}", frame.unit, bound(frame.start), bound(frame.end)));
  }
  return " OVER (" + Join(parts, " ") + ")";
}

}  // namespace mastic
