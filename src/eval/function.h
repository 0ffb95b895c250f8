#pragma once

#include <functional>
#include <string>
#include <vector>

#include "eval/settings.h"
#include "eval/term.h"

namespace mastic {

class Binder;
struct Call;

/// A bit for each dialect that has a function. With none, only other functions can call it.
enum Audience { kInternal = 0, kSpark = 1, kAthena = 2, kBoth = 3 };

/// One row of the function table, which serves both dialects and pyspark.sql.functions.
/// Rows that share a name are overloads: the one whose arguments need least converting is taken.
struct Function {
  Audience audience;
  /// Separated by blanks. An entry that starts with ~ is not in pyspark.sql.functions.
  std::string names;
  /// Such as "str:string, ^pattern, limit:int=-1", with PySpark's names. A * marks one that
  /// repeats, ^ one for which a Python string is a value and not a column's name, and ? one that
  /// may be left out; a default is SQL. A type is Spark's, or one of array, map, struct, lambda,
  /// number and integral.
  std::string parameters;
  /// Is given arguments that have the parameters' types, with the defaults filled in.
  std::function<TermPtr(Call&)> build;
  /// The types that a C++ signature gives the parameters.
  std::vector<const char*> kernel_types;
  /// The name of its column in Spark, where that is not name(arguments). {0} is the first
  /// argument, {*} all of them, and {1*} all from the second; a bare word replaces the name.
  std::string label;
  /// Whether OVER, FILTER, DISTINCT and ORDER BY may go with it.
  bool aggregates = false;

  Function&& Labelled(std::string text) && {
    label = std::move(text);
    return std::move(*this);
  }
  Function&& Aggregating() && {
    aggregates = true;
    return std::move(*this);
  }
};

struct FunctionParameter {
  std::string name;
  std::string type;
  /// SQL, or "".
  std::string default_value;
  bool repeats = false;
  bool optional = false;
  bool takes_text = false;
};

std::vector<FunctionParameter> ParametersOf(const Function& function);

/// A row that is defined in SQL, with $1 for the first argument and $2(x) to apply a lambda.
Function Defined(Audience audience, std::string names, std::string parameters, std::string sql);
Function Built(Audience audience, std::string names, std::string parameters,
               std::function<TermPtr(Call&)> build);

/// One use of a function, on its way to becoming a term.
struct Call {
  Binder& binder;
  std::string name;
  Terms args;
  /// Null for calls that the engine makes itself.
  const Expr* syntax = nullptr;
  /// Where SetLabel() writes, if anywhere.
  std::string* label = nullptr;

  const Field& type(size_t index) const { return args[index]->type; }
  Kind kind(size_t index) const { return args[index]->type.kind; }
  bool athena() const;
  const SettingsPtr& settings() const;

  /// Replaces the Function's label, where that depends on the types.
  void SetLabel(std::string form) const {
    if (label != nullptr) *label = std::move(form);
  }
  /// A call of `kernel` on the arguments, which is nullable as `type` says.
  TermPtr Make(Field type, Kernel kernel) const;
  /// The same, but nullable just if an argument is.
  TermPtr MakeStrict(Field type, Kernel kernel) const;
  /// The term that `sql` stands for, as in Defined().
  TermPtr Expand(const std::string& sql) const;

  /// Converts an argument, if the dialect does that unasked.
  void Coerce(size_t index, const Field& to);
  /// Converts every `step`th argument from `first` to the type that holds them all, and gives it.
  Field Unify(size_t first = 0, size_t step = 1, bool promotes_strings = true);

  /// The value of an argument that must be constant and not null.
  const Column& Constant(size_t index) const;
  std::string Text(size_t index) const { return std::string(Constant(index).Bytes(0)); }

  /// Throws the error for arguments of the wrong types.
  [[noreturn]] void Mismatch(std::string_view hint = "") const;
};

/// The rows with this name in lower case, whichever dialect they belong to.
const std::vector<const Function*>& FunctionsNamed(const std::string& name);

/// A function as users see it.
struct FunctionSummary {
  std::string name;
  Audience audience = kInternal;
  bool in_python = false;
  std::string family;
};

/// By name.
std::vector<FunctionSummary> ListFunctions();

/// The parameters of the function of pyspark.sql.functions; nothing if there is none.
std::optional<std::vector<FunctionParameter>> PythonParameters(const std::string& name);

}  // namespace mastic
