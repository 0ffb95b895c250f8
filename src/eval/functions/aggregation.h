#pragma once

#include "eval/binder.h"

namespace mastic {

/// One of DuckDB's aggregate or window functions, from which those of the table are made.
struct Primitive {
  enum Traits {
    kPlain = 0,
    /// Its result depends on the order of the rows.
    kOrdered = 1,
    /// It can be used only with OVER.
    kWindowOnly = 2,
    /// It takes no frame.
    kRanks = 4,
    /// Rows that tie in a window's order must still be told apart.
    kBreaksTies = 8,
    kSkipsNulls = 16,
  };

  std::string name;
  Terms args;
  Field type;
  int traits = kPlain;
};

/// Its use with the DISTINCT, FILTER, ORDER BY and OVER of the call that is being bound.
TermPtr Aggregate(const Call& call, Primitive primitive);

inline Function DefinedAggregate(Audience audience, std::string names, std::string parameters,
                                 std::string sql) {
  return Defined(audience, std::move(names), std::move(parameters), std::move(sql)).Aggregating();
}

inline Function BuiltAggregate(Audience audience, std::string names, std::string parameters,
                               std::function<TermPtr(Call&)> build) {
  return Built(audience, std::move(names), std::move(parameters), std::move(build)).Aggregating();
}

}  // namespace mastic
