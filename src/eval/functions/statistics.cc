// Aggregates that describe a distribution. Percentiles are exact, "approx" or not.

#include <cmath>
#include <numeric>

#include "eval/functions/aggregation.h"
#include "eval/functions/families.h"
#include "eval/functions/lists.h"
#include "eval/row_kernel.h"
#include "eval/sort_keys.h"

namespace mastic {
namespace {

/// DuckDB fails on values whose squares are not finite, where the answer is NaN.
Function Moment(Audience audience, const char* names, const char* parameters,
                const char* primitive) {
  return BuiltAggregate(audience, names, parameters, [primitive](Call& call) {
    Call finite{call.binder, call.name, call.args};
    for (TermPtr& value : finite.args) {
      const bool may_be_odd = value->name != "widen" || IsFloating(value->args[0]->type.kind);
      if (may_be_odd) value = call.binder.Expand("if(abs($1) > 1e150, 0D, $1)", {value});
    }
    TermPtr result = Aggregate(call, {primitive, finite.args, Scalar(Kind::kDouble)});
    if (finite.args == call.args) return result;
    return call.binder.Expand(
        "if($1 IS NOT NULL AND max(abs($2) + abs($3)) > 1e150, nan(), $1)",
        {result, call.args[0],
         call.args.size() > 1 ? call.args[1] : ValueTerm(Kind::kDouble, 0.0)});
  });
}

/// Skewness or kurtosis of an array of doubles.
TermPtr Shape(Call& call) {
  return call.Make(Scalar(Kind::kDouble), [is_skewness =
                                               call.name == "_skewness"](const Inputs& in) {
    Column result = MakeColumn(in.type);
    for (int64_t row = 0; row < in.rows; ++row) {
      const Elements list(in[0], row);
      const auto values = in[0]->children[0].values.Span<double>().subspan(list.begin, list.size());
      const double count = list.size();
      const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
      double squares = 0;
      double powers = 0;
      for (const double value : values) {
        squares += (value - mean) * (value - mean);
        powers += std::pow(value - mean, is_skewness ? 3 : 4);
      }
      if (squares == 0 ||
          (std::isfinite(mean) && std::ranges::count(values, values[0]) == list.size())) {
        result.PushNulls(1);
      } else {
        result.Push(is_skewness ? std::sqrt(count) * powers / std::sqrt(squares * squares * squares)
                                : count * powers / (squares * squares) - 3);
      }
    }
    return result;
  });
}

/// For a sorted array, the lengths of its runs of equal elements; 0 but at the start of one.
TermPtr RunLengths(Call& call) {
  return call.MakeStrict(ArrayOf(Scalar(Kind::kLong)), [](const Inputs& in) {
    const Column keys = SortKeysOf(in[0]->children[0]);
    Column result = MakeColumn(in.type);
    result.valid = in.AllValid();
    for (int64_t row = 0; row < in.rows; ++row) {
      const Elements list(in[0], row);
      for (int32_t at = list.begin, end = at; at < list.end; ++at) {
        const int32_t start = end;
        while (at == start && end < list.end && keys.Bytes(end) == keys.Bytes(at)) ++end;
        result.children[0].Push<int64_t>(end - start);
      }
      result.EndList();
    }
    return result;
  });
}

/// `of_one` gives the percentile $2 of the sorted array $1.
std::function<TermPtr(Call&)> Percentile(const char* of_one) {
  return [of_one](Call& call) {
    const bool several = call.kind(1) == Kind::kArray;
    call.Coerce(1, several ? ArrayOf(Scalar(Kind::kDouble)) : Scalar(Kind::kDouble));
    const Column& given = call.Constant(1);
    const Column& shares = several ? given.children[0] : given;
    const TermPtr sorted = call.Expand("array_sort(_values($1) FILTER (WHERE $1 IS NOT NULL))");
    Terms results;
    for (int64_t i = 0; i < shares.length; ++i) {
      const auto share = shares.Value<double>(i);
      if (!(share >= 0 && share <= 1) || shares.IsNull(i))
        throw BadQuery("A percentile must be from 0 to 1");
      results.push_back(call.binder.Expand(
          {call.binder, "", {sorted, ValueTerm(Kind::kDouble, share)}}, of_one, Dialect::kSpark));
    }
    return several ? call.binder.Expand("if($1 IS NULL, NULL, $2)",
                                        {sorted, call.binder.Apply("array", results)})
                   : results[0];
  };
}

/// percentile_cont(0.5) WITHIN GROUP (ORDER BY x).
TermPtr WithinGroup(Call& call) {
  const auto& order = call.binder.clauses().order;
  if (order.size() != 1) throw BadQuery("{} needs WITHIN GROUP with one key", call.name);
  call.args = {call.binder.Cast(order[0].value, Scalar(Kind::kDouble)), call.args[0]};
  if (call.name == "percentile_cont")
    return call.Expand(order[0].descending ? "percentile($1, 1 - $2)" : "percentile($1, $2)");
  return call.Expand(order[0].descending ? "-approx_percentile(-$1, $2)"
                                         : "approx_percentile($1, $2)");
}

}  // namespace

Functions StatisticFunctions() {
  return {
      Moment(kBoth, "variance var_samp", "col:double", "var_samp"),
      Moment(kBoth, "var_pop", "col:double", "var_pop"),
      Moment(kBoth, "stddev std stddev_samp", "col:double", "stddev_samp"),
      Moment(kBoth, "stddev_pop", "col:double", "stddev_pop"),
      Moment(kBoth, "covar_pop", "col1:double, col2:double", "covar_pop"),
      Moment(kBoth, "covar_samp", "col1:double, col2:double", "covar_samp"),
      DefinedAggregate(kSpark, "regr_count", "y:double, x:double", "count($1, $2)"),
      DefinedAggregate(kSpark, "regr_avgx", "y:double, x:double",
                       "avg($2) FILTER (WHERE $1 IS NOT NULL)"),
      DefinedAggregate(kSpark, "regr_avgy", "y:double, x:double", "regr_avgx($2, $1)"),
      DefinedAggregate(kSpark, "regr_sxx", "y:double, x:double",
                       "regr_count($1, $2) * var_pop($2) FILTER (WHERE $1 IS NOT NULL)"),
      DefinedAggregate(kSpark, "regr_syy", "y:double, x:double", "regr_sxx($2, $1)"),
      DefinedAggregate(kSpark, "regr_sxy", "y:double, x:double",
                       "regr_count($1, $2) * covar_pop($1, $2)"),
      DefinedAggregate(kBoth, "regr_slope", "y:double, x:double",
                       "regr_sxy($1, $2) / regr_sxx($1, $2)"),
      DefinedAggregate(kBoth, "regr_intercept", "y:double, x:double",
                       "regr_avgy($1, $2) - regr_slope($1, $2) * regr_avgx($1, $2)"),
      DefinedAggregate(kSpark, "regr_r2", "y:double, x:double",
                       "CASE WHEN var_pop(if($1 IS NULL, NULL, $2)) = 0 THEN NULL WHEN "
                       "regr_syy($1, $2) = 0 THEN 1D "
                       "ELSE pow(corr($1, $2), 2) END"),
      DefinedAggregate(kBoth, "corr", "col1:double, col2:double",
                       "regr_sxy($1, $2) / sqrt(regr_sxx($1, $2) * regr_syy($1, $2))"),
      DefinedAggregate(kAthena, "geometric_mean", "x:double", "exp(avg(ln($1)))"),
      Built(kInternal, "_skewness _kurtosis", "values", Shape),
      DefinedAggregate(kSpark, "skewness", "col:double",
                       "_skewness(_values($1) FILTER (WHERE $1 IS NOT NULL))"),
      DefinedAggregate(kSpark, "kurtosis", "col:double",
                       "_kurtosis(_values($1) FILTER (WHERE $1 IS NOT NULL))"),
      BuiltAggregate(kSpark, "percentile", "col:double, ^percentage, frequency:bigint=1",
                     [](Call& call) {
                       if (call.args[2]->op != Term::kConstant || call.Constant(2).Integer(0) != 1)
                         throw Unsupported("The frequency of percentile is not supported");
                       return Percentile(
                           "_between($1[floor((_size($1) - 1) * $2)], $1[ceil((_size($1) - 1) * "
                           "$2)], (_size($1) - 1) * $2)")(call);
                     }),
      Computed(kInternal, "_between", "low, high, place",
               [](double low, double high, double place) {
                 return low == high
                            ? low
                            : (std::ceil(place) - place) * low + (place - std::floor(place)) * high;
               }),
      DefinedAggregate(kSpark, "median", "col:double", "percentile($1, 0.5)"),
      BuiltAggregate(kSpark, "approx_percentile percentile_approx",
                     "col, ^percentage, accuracy:bigint=10000",
                     Percentile("$1[greatest(ceil(_size($1) * $2) - 1, 0)]")),
      BuiltAggregate(kAthena, "approx_percentile", "x:number, percentage",
                     Percentile("$1[least(floor(_size($1) * $2), _size($1) - 1)]")),
      BuiltAggregate(kSpark, "~percentile_cont ~percentile_disc", "percentage", WithinGroup),
      Built(kInternal, "_run_lengths", "sorted:array", RunLengths),
      Defined(kInternal, "_commonest", "sorted:array",
              "_sort_by($1, _run_lengths($1), false, true)[0]"),
      DefinedAggregate(kSpark, "mode", "col",
                       "_commonest(array_sort(_values($1) FILTER (WHERE $1 IS NOT NULL)))"),
      BuiltAggregate(kSpark, "mode", "col, deterministic:boolean",
                     [](Call& call) {
                       call.SetLabel(call.Constant(1).Value<bool>(0)
                                         ? "mode() WITHIN GROUP (ORDER BY {0} DESC)"
                                         : "mode({0})");
                       return call.Expand("mode($1)");
                     }),
      Defined(kInternal, "_histogram", "sorted:array",
              "_map_of_first(arrays_zip($1, _run_lengths($1)))"),
      DefinedAggregate(kAthena, "histogram", "x",
                       "_histogram(array_sort(_values($1) FILTER (WHERE $1 IS NOT NULL)))"),
  };
}

}  // namespace mastic
