// Columns, the function table and UDFs.

#include "bindings/from_python.h"
#include "bindings/handles.h"
#include "bindings/to_python.h"
#include "bindings/type_tuples.h"
#include "eval/binder.h"
#include "eval/function.h"
#include "expr/parser.h"

namespace mastic {
namespace {

Column CallForEachRow(nb::handle function, const Field& type,
                      std::span<const Column* const> arguments, int64_t rows, Tally& tally) {
  std::vector<ObjectMaker> makers;
  makers.reserve(arguments.size());
  for (const Column* argument : arguments) makers.emplace_back(*argument);
  std::vector<nb::object> objects(arguments.size());
  std::vector<PyObject*> pointers(arguments.size());
  Column results = MakeColumn(type);
  for (int64_t row = 0; row < rows; ++row) {
    for (size_t i = 0; i < makers.size(); ++i) pointers[i] = (objects[i] = makers[i](row)).ptr();
    const nb::object result =
        nb::steal(PyObject_Vectorcall(function.ptr(), pointers.data(), pointers.size(), nullptr));
    if (!result) throw nb::python_error();
    PushObject(result, results, &tally);
  }
  return results;
}

/// A call of the function without arguments.
ExprPtr UdfCall(const std::string& name, nb::handle function, nb::handle return_type) {
  const Field type = AllNullable(FieldOf(return_type));
  const auto call = [name, type, held = HoldObject(function)](
                        std::span<const Column* const> arguments, int64_t rows, Tally& tally) {
    const nb::gil_scoped_acquire gil;
    try {
      return CallForEachRow(held.get(), type, arguments, rows, tally);
    } catch (const nb::python_error& error) {
      throw Error(ErrorKind::kCallback,
                  fmt::format("The UDF {} failed: {}", name, Trim(error.what())));
    } catch (const nb::builtin_exception& error) {
      throw Error(ErrorKind::kCallback,
                  fmt::format("The UDF {} gave a bad result: {}", name, error.what()));
    }
  };
  return MakeExpr({.form = Expr::kCall,
                   .name = "udf",
                   .callback = std::make_shared<Callback>(name, type, call)});
}

/// Python gives a frame's ends as distances from the row; the extremes mean that there is none.
FrameBound BoundAt(int64_t distance) {
  if (distance == 0) return {};
  if (distance <= -kNoEnd || distance == kNoEnd)
    return {distance < 0 ? FrameBound::kUnboundedPreceding : FrameBound::kUnboundedFollowing};
  return {FrameBound::kFollowing, LiteralExpr(OneValue(Scalar(Kind::kLong), distance))};
}

ExprPtr Over(const ExprHandle& self, Exprs partition, Exprs order,
             const std::optional<std::tuple<std::string, int64_t, int64_t>>& frame) {
  if (self.expr->form != Expr::kCall)
    throw BadQuery("Only an aggregate or window function can go over a window");
  WindowSpec window{.partition = std::move(partition), .order = std::move(order)};
  if (frame)
    window.frame = {std::get<0>(*frame), BoundAt(std::get<1>(*frame)),
                    BoundAt(std::get<2>(*frame))};
  Expr call = *self.expr;
  call.window = std::make_shared<WindowSpec>(std::move(window));
  return MakeExpr(std::move(call));
}

void BindExpr(nb::module_& module) {
  nb::class_<ExprHandle>(module, "Expr")
      .def_static(
          "literal", [](nb::handle value) { return LiteralExpr(LiteralValue(value)); },
          nb::arg().none())
      .def_static("column", [](const std::string& name) { return ParseColumnName(name); })
      .def_static("parse", [](std::string sql) { return ParseExpression(std::move(sql)); })
      .def_static(
          "call",
          [](std::string name, Exprs args, std::string label, bool distinct) {
            return MakeExpr({.form = Expr::kCall,
                             .name = std::move(name),
                             .args = std::move(args),
                             .distinct = distinct,
                             .label = std::move(label)});
          },
          nb::arg(), nb::arg(), nb::arg("label") = "", nb::arg("distinct") = false)
      .def_static("udf", UdfCall)
      .def_prop_ro("function",
                   [](const ExprHandle& self) {
                     return self.expr->form == Expr::kCall ? self.expr->name : "";
                   })
      .def_prop_ro("arguments", [](const ExprHandle& self) { return self.expr->args; })
      .def(
          "with_arguments",
          [](const ExprHandle& self, Exprs args, std::string label) {
            Expr call = *self.expr;
            call.args = std::move(args);
            call.label = std::move(label);
            return MakeExpr(std::move(call));
          },
          nb::arg(), nb::arg("label") = "")
      .def("lambda_of",
           [](const ExprHandle& self, Names parameters) {
             return MakeExpr(
                 {.form = Expr::kLambda, .args = {self.expr}, .parts = std::move(parameters)});
           })
      .def("alias",
           [](const ExprHandle& self, Names names) {
             if (names.empty()) throw BadQuery("An alias needs a name");
             return MakeExpr(
                 {.form = Expr::kAlias,
                  .args = {self.expr->form == Expr::kAlias ? self.expr->args[0] : self.expr},
                  .parts = std::move(names)});
           })
      .def("cast",
           [](const ExprHandle& self, nb::handle type, std::string how) {
             return MakeExpr({.form = Expr::kCast,
                              .name = std::move(how),
                              .args = {self.expr},
                              .type = FieldOf(type)});
           })
      .def("sort_key",
           [](const ExprHandle& self, bool descending, bool nulls_first) {
             return MakeExpr(
                 {.form = Expr::kSortKey,
                  .args = {self.expr->form == Expr::kSortKey ? self.expr->args[0] : self.expr},
                  .descending = descending,
                  .nulls_first = nulls_first});
           })
      .def("over", Over, nb::arg(), nb::arg(), nb::arg().none())
      .def("__str__", [](const ExprHandle& self) { return Binder::Describe(*self.expr); });
}

}  // namespace

void BindExpressions(nb::module_& module) {
  BindExpr(module);
  module.def("parse_type",
             [](std::string text) { return TupleOf(ParseSparkType(std::move(text))); });
  module.def("type_name", [](nb::handle type) { return TypeName(FieldOf(type)); });
  module.def("type_sql", [](nb::handle type) { return SqlTypeName(FieldOf(type)); });
  module.def("schema_tree", [](nb::handle schema, int levels) {
    return SparkSchemaTree(FieldOf(schema), levels);
  });
  module.def("list_functions", [] {
    nb::list functions;
    for (const FunctionSummary& function : ListFunctions())
      functions.append(nb::make_tuple(function.name, function.family, function.in_python,
                                      (function.audience & kSpark) != 0,
                                      (function.audience & kAthena) != 0));
    return functions;
  });
  module.def("function_parameters", [](const std::string& name) {
    nb::list parameters;
    for (const FunctionParameter& parameter :
         PythonParameters(name).value_or(std::vector<FunctionParameter>()))
      parameters.append(nb::make_tuple(parameter.name, parameter.takes_text, parameter.repeats,
                                       parameter.optional, parameter.default_value,
                                       parameter.type));
    return parameters;
  });
}

}  // namespace mastic
