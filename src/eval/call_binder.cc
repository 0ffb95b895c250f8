// Finding the row of the function table that a call means.

#include "base/text.h"
#include "eval/binder.h"
#include "eval/coercion.h"
#include "eval/evaluator.h"
#include "expr/parser.h"

namespace mastic {
namespace {

/// The type that an argument is converted to for a parameter; nothing if it is of the wrong class.
std::optional<Field> TypeFor(const std::string& parameter, const Term& argument) {
  const Kind kind = argument.type.kind;
  if ((parameter == "lambda") != (argument.op == Term::kLambda)) return std::nullopt;
  const auto as_it_is = [&](bool fits, const Field& otherwise) {
    return fits ? argument.type : otherwise;
  };
  const Field nothing = Scalar(Kind::kNull);
  if (parameter.empty() || parameter == "lambda") return argument.type;
  if (parameter == "number") return as_it_is(IsNumber(kind), Scalar(Kind::kDouble));
  if (parameter == "integral") return as_it_is(IsInteger(kind), Scalar(Kind::kInt));
  if (parameter == "array") return as_it_is(kind == Kind::kArray, ArrayOf(nothing));
  if (parameter == "map") return as_it_is(kind == Kind::kMap, MapOf(nothing, nothing));
  if (parameter == "struct") return as_it_is(kind == Kind::kStruct, MakeSchema());
  if (parameter == "timestamp") return as_it_is(kind == Kind::kTimestamp, Scalar(Kind::kTimestamp));
  if (parameter == "interval")
    return as_it_is(kind == Kind::kDayInterval, IntervalType(kDays, kSeconds));
  return ParseSparkType(parameter);
}

bool TakesCount(const std::vector<FunctionParameter>& parameters, size_t count) {
  const auto required = std::ranges::count_if(parameters, [](const FunctionParameter& parameter) {
    return !parameter.optional && !parameter.repeats;
  });
  return std::cmp_greater_equal(count, required) &&
         (count <= parameters.size() || (!parameters.empty() && parameters.back().repeats));
}

struct Overload {
  const Function* function = nullptr;
  std::vector<FunctionParameter> parameters;
  std::vector<Field> types;
  int cost = 0;
};

std::optional<Overload> Fit(const Function& function, const Terms& args, Dialect dialect) {
  Overload overload{&function, ParametersOf(function), {}, 0};
  if (!TakesCount(overload.parameters, args.size())) return std::nullopt;
  for (size_t i = 0; i < args.size(); ++i) {
    const auto type =
        TypeFor(overload.parameters[std::min(i, overload.parameters.size() - 1)].type, *args[i]);
    const auto cost = type ? CoercionCost(args[i]->type, *type, dialect) : std::nullopt;
    if (!cost) return std::nullopt;
    overload.types.push_back(*type);
    overload.cost += *cost;
  }
  return overload;
}

Error UnknownFunction(const std::string& name, Dialect dialect) {
  Names names;
  for (const FunctionSummary& function : ListFunctions()) {
    if ((function.audience & (dialect == Dialect::kSpark ? kSpark : kAthena)) != 0)
      names.push_back(function.name);
  }
  return BadQuery("[UNRESOLVED_ROUTINE] The function {} does not exist or is not supported", name)
      .Hint(fmt::format("The nearest are {}; docs/functions.md lists all.",
                        Suggestions(name, names, 3)));
}

}  // namespace

std::vector<const Function*> Binder::Visible(const std::string& name) const {
  std::vector<const Function*> own = FunctionsNamed(name);
  std::erase_if(own, [&](const Function* function) {
    return (function->audience & (dialect() == Dialect::kSpark ? kSpark : kAthena)) == 0;
  });
  return own.empty() && context_.is_internal ? FunctionsNamed(name) : own;
}

TermPtr Binder::Apply(const std::string& function, Terms args) {
  Context internal = context_;
  internal.is_internal = true;
  const Within within(*this, std::move(internal));
  return Resolve({*this, function, std::move(args)});
}

TermPtr Binder::Resolve(Call call) {
  const std::vector<const Function*> functions = Visible(call.name);
  if (functions.empty()) throw UnknownFunction(call.name, dialect());
  std::optional<Overload> best;
  for (const Function* function : functions) {
    auto overload = Fit(*function, call.args, dialect());
    if (overload && (!best || overload->cost < best->cost)) best = std::move(overload);
  }
  if (!best) call.Mismatch();
  for (size_t i = 0; i < call.args.size(); ++i) call.args[i] = Cast(call.args[i], best->types[i]);
  for (size_t i = call.args.size();
       i < best->parameters.size() && !best->parameters[i].default_value.empty(); ++i) {
    const TermPtr value = Expand(best->parameters[i].default_value, {});
    call.args.push_back(Cast(value, *TypeFor(best->parameters[i].type, *value)));
  }
  if (call.syntax == nullptr) return best->function->build(call);
  const Expr& syntax = *call.syntax;
  if (!best->function->aggregates) {
    if (syntax.distinct || syntax.filter || syntax.window || !syntax.order.empty())
      throw BadQuery("{} is not an aggregate or window function", call.name);
    return best->function->build(call);
  }
  Context with_clauses = context_;
  with_clauses.clauses = BindClauses(syntax);
  const Within within(*this, std::move(with_clauses));
  return best->function->build(call);
}

TermPtr Binder::BindCallback(const std::shared_ptr<const Callback>& callback, Terms args) const {
  std::vector<Field> types;
  for (const TermPtr& argument : args) types.push_back(argument->type);
  const auto kernel = [callback, types](const Inputs& in) {
    std::vector<Column> columns;
    std::vector<const Column*> pointers;
    columns.reserve(types.size());
    for (size_t i = 0; i < types.size(); ++i) {
      Relabel(columns.emplace_back(*in[i].Spread(in.rows)), types[i]);
      pointers.push_back(&columns.back());
    }
    return callback->call(pointers, in.rows, in.tally);
  };
  return MakeTerm({.op = Term::kCall,
                   .type = WithNullable(callback->type, true),
                   .args = std::move(args),
                   .name = fmt::format("callback {}", fmt::ptr(callback.get())),
                   .kernel = kernel,
                   .is_volatile = true});
}

TermPtr Binder::BindCall(const Expr& syntax) {
  Expr expanded = syntax;
  const bool counts_rows = syntax.name == "count" && !syntax.distinct && syntax.args.size() == 1 &&
                           syntax.args[0]->form == Expr::kStar && syntax.args[0]->parts.empty();
  expanded.args = counts_rows ? Exprs{IntExpr(1)} : ExpandStars(syntax.args);
  Terms args;
  for (const ExprPtr& argument : expanded.args) args.push_back(Bind(argument));
  if (syntax.callback) return BindCallback(syntax.callback, std::move(args));
  if (syntax.name.starts_with('$')) {
    const TermPtr* lambda = FindVariable(syntax.name);
    if (lambda == nullptr) throw UnknownFunction(syntax.name, dialect());
    return TermPtr(*lambda)->apply(args);
  }
  if (const auto own = settings_->functions.find(syntax.name);
      own != settings_->functions.end() && !context_.is_internal)
    return BindCallback(own->second, std::move(args));
  std::string* label = context_.is_internal ? nullptr : &(labels_[&syntax] = "");
  return Resolve({*this, syntax.name, std::move(args), &expanded, label});
}

bool Call::athena() const { return binder.dialect() == Dialect::kAthena; }
const SettingsPtr& Call::settings() const { return binder.settings(); }

TermPtr Call::Make(Field type, Kernel kernel) const {
  return MakeTerm({.op = Term::kCall,
                   .type = std::move(type),
                   .args = args,
                   .name = athena() ? name + " in Athena" : name,
                   .kernel = std::move(kernel),
                   .place = binder.place()});
}

TermPtr Call::MakeStrict(Field type, Kernel kernel) const {
  return Make(WithNullable(std::move(type), AnyNullable(args)), std::move(kernel));
}

TermPtr Call::Expand(const std::string& sql) const {
  return binder.Expand(*this, sql, binder.dialect());
}

void Call::Coerce(size_t index, const Field& to) {
  if (!CoercionCost(type(index), to, binder.dialect())) Mismatch();
  args[index] = binder.Cast(args[index], to);
}

Field Call::Unify(size_t first, size_t step, bool promotes_strings) {
  Field common = WithNullable(Scalar(Kind::kNull), false);
  // Strings go first, as they may hold two types that nothing else does.
  for (const bool strings : {true, false}) {
    for (size_t i = first; i < args.size(); i += step) {
      if ((kind(i) == Kind::kString) != strings) continue;
      const auto wider = CommonType(common, type(i), binder.dialect(), promotes_strings);
      if (!wider) Mismatch();
      common = *wider;
    }
  }
  for (size_t i = first; i < args.size(); i += step) args[i] = binder.Cast(args[i], common);
  return common;
}

const Column& Call::Constant(size_t index) const {
  if (args[index]->op == Term::kConstant && !args[index]->value->IsNull(0))
    return *args[index]->value;
  throw BadQuery("Argument {} of {} must be a constant that is not null", index + 1, name);
}

void Call::Mismatch(std::string_view hint) const {
  const Call& users = binder.UsersCall(this);
  Names types;
  for (const TermPtr& argument : users.args)
    types.push_back(argument->op == Term::kLambda ? "lambda"
                                                  : TypeName(argument->type, settings()->dialect));
  const Error error = BadQuery("[DATATYPE_MISMATCH] {} cannot take ({})",
                               ReplaceAll(users.name, "unary", ""), Join(types));
  if (!hint.empty()) throw error.Hint(hint);
  Names forms;
  for (const Function* function :
       IsLetter(users.name[0]) ? FunctionsNamed(users.name) : std::vector<const Function*>()) {
    if ((function->audience & (settings()->dialect == Dialect::kSpark ? kSpark : kAthena)) == 0)
      continue;
    Names parameters;
    for (const FunctionParameter& parameter : ParametersOf(*function))
      parameters.push_back((parameter.type.empty() ? parameter.name : parameter.type) +
                           (parameter.repeats    ? "..."
                            : parameter.optional ? "?"
                                                 : ""));
    forms.push_back("(" + Join(parameters) + ")");
  }
  throw error.Hint(forms.empty() ? "Cast one side to the other's type."
                                 : fmt::format("It takes {}.", Join(forms, " or ")));
}

}  // namespace mastic
