// Functions that tell about the query, the row or a type.

#include "eval/binder.h"
#include "eval/functions/families.h"
#include "expr/parser.h"

namespace mastic {
namespace {

TermPtr Special(Term::Op op, Kind kind) {
  return MakeTerm({.op = op, .type = WithNullable(Scalar(kind), false)});
}

}  // namespace

Functions ContextFunctions() {
  return {
      Built(kSpark, "monotonically_increasing_id", "",
            [](Call& /*call*/) { return Special(Term::kRowNumber, Kind::kLong); }),
      Built(kSpark, "input_file_name", "",
            [](Call& /*call*/) { return Special(Term::kFileName, Kind::kString); }),
      Built(kBoth, "typeof", "col",
            [](Call& call) {
              return ValueTerm(Kind::kString, TypeName(call.type(0), call.binder.dialect()));
            }),
      Built(kBoth, "current_database current_schema", "",
            [](Call& call) { return ValueTerm(Kind::kString, call.settings()->database); })
          .Labelled("current_schema"),
      Defined(kSpark, "current_catalog", "", "'spark_catalog'"),
      Defined(kAthena, "current_catalog", "", "'awsdatacatalog'"),
      Built(kSpark,
            "~boolean ~tinyint ~smallint ~int ~bigint ~float ~double ~decimal ~date ~timestamp "
            "~string ~binary",
            "value",
            [](Call& call) { return call.binder.Cast(call.args[0], ParseSparkType(call.name)); })
          .Labelled("{0}"),
      Defined(kAthena, "date", "x", "CAST($1 AS DATE)"),
  };
}

}  // namespace mastic
