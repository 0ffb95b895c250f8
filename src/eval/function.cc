// The function table.

#include "eval/function.h"

#include <unordered_map>

#include "base/text.h"
#include "eval/binder.h"
#include "eval/functions/families.h"

namespace mastic {
namespace {

struct Table {
  std::vector<std::pair<const char*, std::vector<Function>>> families = {
      {"Operators", Operators()},
      {"Operators", Arithmetic()},
      {"Conditions", ConditionFunctions()},
      {"Maths", MathFunctions()},
      {"Random values", RandomFunctions()},
      {"Strings", StringFunctions()},
      {"Strings", FormatFunctions()},
      {"Patterns", PatternFunctions()},
      {"Hashes and encodings", HashFunctions()},
      {"Hashes and encodings", EncodingFunctions()},
      {"Dates and times", DateFunctions()},
      {"Dates and times", DateUnitFunctions()},
      {"Dates and times", DateTextFunctions()},
      {"Arrays", ArrayFunctions()},
      {"Arrays", LambdaFunctions()},
      {"Maps and structs", MapFunctions()},
      {"JSON and CSV", JsonFunctions()},
      {"JSON and CSV", JsonPathFunctions()},
      {"Generators", GeneratorFunctions()},
      {"Aggregates", AggregateFunctions()},
      {"Aggregates", StatisticFunctions()},
      {"Windows", WindowFunctions()},
      {"Others", ContextFunctions()}};
  std::unordered_map<std::string, std::vector<const Function*>> by_name;

  Table() {
    ForEachName([&](const std::string& name, const Function& function, const char* /*family*/) {
      by_name[name].push_back(&function);
    });
  }

  template <typename Visit>
  void ForEachName(Visit visit) const {
    for (const auto& [family, functions] : families) {
      for (const Function& function : functions) {
        for (const std::string& name : SplitText(function.names, ' '))
          visit(name.size() > 1 && name[0] == '~' ? name.substr(1) : name, function, family);
      }
    }
  }
};

const Table& TheTable() {
  // Never destroyed, which would only slow the exit.
  static const Table& table = *new Table();
  return table;
}

bool IsInPython(const std::string& name, const Function& function) {
  return (function.audience & kSpark) != 0 && IsLetter(name[0]) && IsAmong(name, function.names);
}

FunctionParameter ParseParameter(std::string_view text) {
  FunctionParameter parameter;
  for (; text[0] == '*' || text[0] == '^'; text.remove_prefix(1))
    (text[0] == '*' ? parameter.repeats : parameter.takes_text) = true;
  if (const size_t mark = text.find_first_of("=?"); mark != std::string_view::npos) {
    parameter.optional = true;
    parameter.default_value = text.substr(mark + 1);
    text = text.substr(0, mark);
  }
  const size_t colon = text.find(':');
  parameter.name = text.substr(0, colon);
  if (colon != std::string_view::npos) parameter.type = text.substr(colon + 1);
  return parameter;
}

}  // namespace

std::vector<FunctionParameter> ParametersOf(const Function& function) {
  std::vector<FunctionParameter> parameters;
  for (std::string_view rest = function.parameters; !rest.empty();) {
    const size_t end = std::min(rest.find(", "), rest.size());
    FunctionParameter& parameter = parameters.emplace_back(ParseParameter(rest.substr(0, end)));
    if (parameters.size() <= function.kernel_types.size())
      parameter.type = function.kernel_types[parameters.size() - 1];
    rest.remove_prefix(std::min(end + 2, rest.size()));
  }
  return parameters;
}

Function Defined(Audience audience, std::string names, std::string parameters, std::string sql) {
  return {audience, std::move(names), std::move(parameters),
          [audience, sql = std::move(sql)](Call& call) {
            return call.binder.Expand(call, sql,
                                      audience == kAthena ? Dialect::kAthena : Dialect::kSpark);
          }};
}

Function Built(Audience audience, std::string names, std::string parameters,
               std::function<TermPtr(Call&)> build) {
  return {audience, std::move(names), std::move(parameters), std::move(build)};
}

const std::vector<const Function*>& FunctionsNamed(const std::string& name) {
  static const std::vector<const Function*> kNone;
  const auto found = TheTable().by_name.find(name);
  return found == TheTable().by_name.end() ? kNone : found->second;
}

std::vector<FunctionSummary> ListFunctions() {
  std::map<std::string, FunctionSummary> by_name;
  TheTable().ForEachName([&](const std::string& name, const Function& function,
                             const char* family) {
    if (function.audience == kInternal || !IsLetter(name[0])) return;
    FunctionSummary& summary =
        by_name.try_emplace(name, FunctionSummary{.name = name, .family = family}).first->second;
    summary.audience = static_cast<Audience>(summary.audience | function.audience);
    summary.in_python |= IsInPython(name, function);
  });
  std::vector<FunctionSummary> summaries;
  summaries.reserve(by_name.size());
  for (auto& [name, summary] : by_name) summaries.push_back(std::move(summary));
  return summaries;
}

std::optional<std::vector<FunctionParameter>> PythonParameters(const std::string& name) {
  std::optional<std::vector<FunctionParameter>> longest;
  for (const Function* function : FunctionsNamed(name)) {
    if (!IsInPython(name, *function)) continue;
    std::vector<FunctionParameter> parameters = ParametersOf(*function);
    if (!longest || parameters.size() > longest->size()) longest = std::move(parameters);
  }
  return longest;
}

}  // namespace mastic
