#include "eval/functions/aggregation.h"

#include "base/text.h"
#include "eval/sort_keys.h"

namespace mastic {
namespace {

/// Builds the SQL of a term, and gathers the arguments that it refers to.
class SqlWriter {
 public:
  explicit SqlWriter(Term& term) : term_(term) {}

  std::string Argument(const TermPtr& value) {
    term_.args.push_back(value);
    return fmt::format("{{{}}}", term_.args.size() - 1);
  }

  std::string List(const Terms& values) {
    Names parts;
    for (const TermPtr& value : values) parts.push_back(Argument(value));
    return Join(parts);
  }

  std::string Order(const std::vector<SortKey>& keys, bool then_by_input) {
    Names parts;
    for (const SortKey& key : keys)
      parts.push_back(fmt::format("{} {} NULLS {}", Argument(key.value),
                                  key.descending ? "DESC" : "ASC",
                                  key.nulls_first ? "FIRST" : "LAST"));
    if (then_by_input) parts.emplace_back("@");
    return parts.empty() ? "" : " ORDER BY " + Join(parts);
  }

 private:
  Term& term_;
};

std::string Over(const Binder::Clauses::Window& window, int traits, Term& term) {
  SqlWriter writer(term);
  term.partition_keys = window.partition.size();
  for (const TermPtr& key : window.partition) term.window_order.push_back({key});
  term.window_order.insert(term.window_order.end(), window.order.begin(), window.order.end());
  std::string frame = (traits & Primitive::kRanks) != 0 ? "" : window.frame;
  const bool is_unordered =
      window.order.empty() && frame.empty() && (traits & Primitive::kOrdered) != 0;
  if (is_unordered) frame = "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING";
  const bool covers_all = frame.ends_with("UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING");
  const bool breaks_ties =
      (traits & Primitive::kBreaksTies) != 0 ||
      (covers_all ? (traits & Primitive::kOrdered) != 0 : frame.starts_with("ROWS"));
  const std::string partition =
      window.partition.empty() ? "" : "PARTITION BY " + writer.List(window.partition);
  return fmt::format(" OVER ({}{} {})", partition, writer.Order(window.order, breaks_ties), frame);
}

}  // namespace

TermPtr Aggregate(const Call& call, Primitive primitive) {
  const Binder::Clauses& clauses = call.binder.clauses();
  const auto has = [&](int trait) { return (primitive.traits & trait) != 0; };
  const std::string& users_name = call.binder.UsersCall(&call).name;
  if (has(Primitive::kWindowOnly) && !clauses.window)
    throw BadQuery("[WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE] {} needs OVER", users_name);
  if (has(Primitive::kRanks) && clauses.window->order.empty() && !call.athena())
    throw BadQuery("{} needs a window with an order", users_name);
  if (has(Primitive::kWindowOnly) && (clauses.filter || clauses.distinct))
    throw BadQuery("{} takes neither FILTER nor DISTINCT", users_name);
  Term term{.op = clauses.window ? Term::kWindow : Term::kAggregate,
            .type = std::move(primitive.type),
            .name = primitive.name,
            .place = call.binder.place()};
  SqlWriter writer(term);
  const bool distinct = clauses.distinct && !has(Primitive::kOrdered);
  term.sql = fmt::format("{}({}{}", primitive.name, distinct ? "DISTINCT " : "",
                         writer.List(primitive.args));
  if (has(Primitive::kOrdered) && (!clauses.window || !clauses.order.empty()))
    term.sql += writer.Order(clauses.order, true);
  term.sql += has(Primitive::kSkipsNulls) ? " IGNORE NULLS)" : ")";
  if (clauses.filter) term.sql += " FILTER (WHERE " + writer.Argument(clauses.filter) + ")";
  if (clauses.window) term.sql += Over(*clauses.window, primitive.traits, term);
  for (const TermPtr& argument : term.args) {
    if (argument->Has(Term::kGenerator) || argument->Has(Term::kWindow) ||
        (!clauses.window && argument->Has(Term::kAggregate)))
      throw BadQuery(
          "[NESTED_AGGREGATE_FUNCTION] {} cannot hold another aggregate, window or generator",
          users_name)
          .Hint("Compute that in a step before.");
  }
  return MakeTerm(std::move(term));
}

}  // namespace mastic
