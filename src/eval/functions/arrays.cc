#include <numeric>
#include <unordered_set>

#include "eval/binder.h"
#include "eval/coercion.h"
#include "eval/functions/families.h"
#include "eval/functions/lists.h"
#include "eval/row_kernel.h"
#include "eval/sort_keys.h"

namespace mastic {
namespace {

using Picks = std::vector<int32_t>;

TermPtr MakeArray(Call& call) {
  return call.Make(WithNullable(ArrayOf(call.Unify()), false), [](const Inputs& in) {
    Column all = MakeColumn(in.type.children[0]);
    Picks starts;
    for (const Vector& values : in.values) {
      starts.push_back(static_cast<int32_t>(all.length));
      AppendAll(*values, all);
    }
    return PickElements(in, all, {}, [&](int64_t row, Picks& picks) {
      for (size_t i = 0; i < starts.size(); ++i)
        picks.push_back(starts[i] + static_cast<int32_t>(in[i].At(row)));
      return true;
    });
  });
}

TermPtr Flatten(Call& call) {
  call.Coerce(0, call.type(0).children[0].kind == Kind::kArray
                     ? call.type(0)
                     : ArrayOf(ArrayOf(Scalar(Kind::kNull))));
  const Field& inner = call.type(0).children[0];
  return call.Make(WithNullable(inner, inner.nullable || call.type(0).nullable),
                   [skips_nulls = call.athena() && call.name == "flatten"](const Inputs& in) {
                     const Column& arrays = in[0]->children[0];
                     return PickElements(
                         in, arrays.children[0], in.AllValid(), [&](int64_t row, Picks& picks) {
                           const Elements outer(in[0], row);
                           for (int32_t i = outer.begin; i < outer.end; ++i) {
                             if (arrays.IsNull(i) && !skips_nulls) return false;
                           }
                           PickRange(arrays.Offset(outer.begin), arrays.Offset(outer.end), picks);
                           return true;
                         });
                   });
}

TermPtr ConcatArrays(Call& call) {
  // Athena's || also joins an element to an array.
  for (TermPtr& part : call.args) {
    if (call.athena() && part->type.kind != Kind::kArray && part->type.kind != Kind::kNull)
      part = call.binder.Apply("array", {part});
  }
  call.args = {MakeArray(call)};
  return Flatten(call);
}

/// The element at an index from 0; null if there is none.
TermPtr Get(Call& call) {
  return call.Make(WithNullable(call.type(0).children[0], true), [](const Inputs& in) {
    return PickOne(in, in[0]->children[0], [&](int64_t row) {
      const Elements list(in[0], row);
      const int64_t index = IntegerAt(in[1], row);
      return index >= 0 && index < list.size() ? list.begin + static_cast<int32_t>(index) : -1;
    });
  });
}

TermPtr Slice(Call& call) {
  return call.MakeStrict(call.type(0), [](const Inputs& in) {
    return PickElements(in, in[0]->children[0], in.AllValid(), [&](int64_t row, Picks& picks) {
      const Elements list(in[0], row);
      const int64_t start = IntegerAt(in[1], row);
      const int64_t length = IntegerAt(in[2], row);
      if (start == 0 || length < 0)
        throw BadInput("The start of a slice must not be 0, nor its length negative");
      const int64_t first = start > 0 ? list.begin + start - 1 : list.end + start;
      if (first >= list.begin && first < list.end)
        PickRange(static_cast<int32_t>(first),
                  static_cast<int32_t>(std::min<int64_t>(first + length, list.end)), picks);
      return true;
    });
  });
}

/// `key_of` gives what the element at a place of the second array sorts by.
template <typename KeyOf>
Column SortElements(const Inputs& in, KeyOf key_of) {
  std::vector<std::pair<decltype(key_of(0)), int32_t>> keyed;
  return PickElements(in, in[0]->children[0], in.AllValid(), [&](int64_t row, Picks& picks) {
    const Elements list(in[0], row);
    const int32_t shift = Elements(in[1], row).begin - list.begin;
    const bool ascending = IntegerAt(in[2], row) != 0;
    const bool nulls_last = IntegerAt(in[3], row) != 0;
    keyed.clear();
    const auto first = std::ssize(picks);
    // Places count backwards where the order is to be reversed, so that ties stay as they were.
    for (int32_t i = list.begin; i < list.end; ++i)
      in[1]->children[0].IsNull(i + shift)
          ? picks.push_back(i)
          : static_cast<void>(keyed.emplace_back(key_of(i + shift), ascending ? i : -i));
    if (!std::ranges::is_sorted(keyed)) std::ranges::sort(keyed);
    if (!ascending) std::ranges::reverse(keyed);
    for (const auto& [key, place] : keyed) picks.push_back(std::abs(place));
    if (nulls_last)
      std::rotate(picks.begin() + first, picks.end() - std::ssize(keyed), picks.end());
    return true;
  });
}

/// The elements of the first array in the order of those of the second, which is as long.
TermPtr SortBy(Call& call) {
  if (Holds(call.type(1), Kind::kMap)) call.Mismatch("Maps cannot be sorted.");
  return call.MakeStrict(call.type(0), [](const Inputs& in) {
    const Column& values = in[1]->children[0];
    if (HasSortNumbers(values.kind))
      return SortElements(in, [&](int32_t place) { return SortNumber(values, place); });
    const Column keys = SortKeysOf(values);
    return SortElements(in, [&](int32_t place) { return keys.Bytes(place); });
  });
}

TermPtr Distinct(Call& call) {
  return call.MakeStrict(call.type(0), [](const Inputs& in) {
    const Column keys = SortKeysOf(in[0]->children[0]);
    return PickElements(in, in[0]->children[0], in.AllValid(), [&](int64_t row, Picks& picks) {
      const Elements list(in[0], row);
      std::unordered_set<Text> seen;
      for (int32_t i = list.begin; i < list.end; ++i) {
        if (seen.insert(keys.Bytes(i)).second) picks.push_back(i);
      }
      return true;
    });
  });
}

/// The elements of the first array that are, or are not, in the second. Null equals null.
TermPtr Among(Call& call) {
  return call.MakeStrict(call.Unify(), [wanted = call.name == "_among"](const Inputs& in) {
    const Column keys = SortKeysOf(in[0]->children[0]);
    const Column other_keys = SortKeysOf(in[1]->children[0]);
    return PickElements(in, in[0]->children[0], in.AllValid(), [&](int64_t row, Picks& picks) {
      std::unordered_set<Text> others;
      for (Elements other(in[1], row); other.size() > 0; ++other.begin)
        others.insert(other_keys.Bytes(other.begin));
      for (Elements list(in[0], row); list.size() > 0; ++list.begin) {
        if (others.contains(keys.Bytes(list.begin)) == wanted) picks.push_back(list.begin);
      }
      return true;
    });
  });
}

/// The place of the first equal element from 1, or 0.
TermPtr Position(Call& call) {
  const auto common = CommonType(call.type(0).children[0], call.type(1), call.binder.dialect(),
                                 /*promotes_strings=*/false);
  if (!common) call.Mismatch();
  call.Coerce(0, ArrayOf(*common));
  call.Coerce(1, *common);
  return call.MakeStrict(Scalar(Kind::kLong), [](const Inputs& in) {
    const Column keys = SortKeysOf(in[0]->children[0]);
    const Column sought = SortKeysOf(*in[1]);
    Column result = MakeColumn(in.type);
    result.valid = in.AllValid();
    for (int64_t row = 0; row < in.rows; ++row) {
      const Elements list(in[0], row);
      int32_t at = list.begin;
      while (at < list.end && keys.Bytes(at) != sought.Bytes(in[1].At(row))) ++at;
      result.Push<int64_t>(at == list.end ? 0 : at - list.begin + 1);
    }
    return result;
  });
}

TermPtr Size(Call& call) {
  return call.MakeStrict(Scalar(Kind::kInt), [](const Inputs& in) {
    Column result = MakeColumn(in.type);
    result.valid = in.AllValid();
    for (int64_t row = 0; row < in.rows; ++row) result.Push(Elements(in[0], row).size());
    return result;
  });
}

/// Structs of the elements at each index, as many as the longest array has.
TermPtr Zip(Call& call) {
  Field pair = WithNullable(MakeSchema(), false);
  for (size_t i = 0; i < call.args.size(); ++i) {
    const std::string given = call.syntax != nullptr && call.name == "arrays_zip"
                                  ? Binder::GivenName(*call.syntax->args[i])
                                  : "";
    const std::string name = given.empty() || given[0] == '$'
                                 ? (call.athena() ? "field" : "") + std::to_string(i)
                                 : given;
    pair.children.push_back(Named(name, WithNullable(call.type(i).children[0], true)));
  }
  return call.MakeStrict(ArrayOf(pair), [](const Inputs& in) {
    Column result = MakeColumn(in.type);
    result.valid = in.AllValid();
    Column& pairs = result.children[0];
    std::vector<Picks> picks(in.values.size());
    for (int64_t row = 0; row < in.rows; ++row) {
      int32_t longest = 0;
      for (size_t i = 0; i < picks.size() && !result.IsNull(row); ++i) {
        const Elements list(in[i], row);
        PickRange(list.begin, list.end, picks[i]);
        longest = std::max(longest, list.size());
      }
      pairs.length += longest;
      for (Picks& of_one : picks) of_one.resize(pairs.length, -1);
      result.EndList();
    }
    for (size_t i = 0; i < picks.size(); ++i)
      pairs.children[i] = TakeOrNull(in[i]->children[0], std::move(picks[i]));
    return result;
  });
}

std::vector<int64_t> CountUp(int64_t first, int64_t last, int64_t step) {
  if ((step == 0 && first != last) || (step > 0 && first > last) || (step < 0 && first < last))
    throw BadInput("A sequence cannot go from {} to {} by {}", first, last, step);
  const Int128 count = step == 0 ? 1 : (Int128{last} - first) / step + 1;
  CheckValueSize(count);
  std::vector<int64_t> numbers(static_cast<size_t>(count));
  for (size_t i = 0; i < numbers.size(); ++i)
    numbers[i] = static_cast<int64_t>(first + Int128{step} * i);
  return numbers;
}

TermPtr Sequence(Call& call) {
  Call ends{call.binder, call.name, {call.args[0], call.args[1]}};
  const Field type = IsDateOrTimestamp(call.kind(0)) ? ends.Unify() : call.Unify();
  const auto expand = [&](const std::string& sql) {
    return call.binder.Expand(call, sql, Dialect::kSpark);
  };
  if (IsInteger(type.kind)) {
    const TermPtr numbers =
        expand(call.args.size() == 3 ? "_count($1, $2, $3)" : "_count($1, $2, if($1 > $2, -1, 1))");
    return call.binder.Cast(
        numbers, ArrayOf(WithNullable(call.athena() ? Scalar(Kind::kLong) : type, false)));
  }
  if (call.args.size() == 2)
    call.args.push_back(expand("if($1 > $2, INTERVAL -1 DAY, INTERVAL 1 DAY)"));
  if (!IsDateOrTimestamp(type.kind) || !IsInterval(call.kind(2))) call.Mismatch();
  std::ranges::copy(ends.args, call.args.begin());
  const char* count =
      call.kind(2) == Kind::kMonthInterval
          ? "transform(_count(0, timestampdiff(MONTH, $1, $2) + CAST(sign(CAST($3 AS INT)) AS "
            "INT), CAST(CAST($3 AS INTERVAL MONTH) AS INT)), n -> timestampadd(MONTH, n, $1))"
          : "transform(_count(0, timestampdiff(MICROSECOND, $1, $2), CAST(CAST(CAST($3 AS INTERVAL "
            "SECOND) AS DECIMAL(24, 6)) * 1000000 AS BIGINT)), "
            "n -> _add_units('microsecond', n, $1))";
  return expand(fmt::format(
      "filter(transform({}, x -> _like($1, x)), x -> x BETWEEN least($1, $2) AND greatest($1, $2))",
      count));
}

}  // namespace

Functions ArrayFunctions() {
  return {
      Built(kBoth, "array", "*cols", MakeArray),
      Built(kBoth, "flatten", "col:array", Flatten),
      Built(kInternal, "_concat_arrays", "*arrays", ConcatArrays),
      Built(kSpark, "get", "col:array, index:bigint", Get),
      Defined(kSpark, "try_element_at", "col:array, extraction:bigint", "element_at($1, $2)"),
      Defined(kBoth, "element_at", "col:array, ^extraction:bigint",
              "get($1, CASE WHEN $2 > 0 THEN $2 - 1 WHEN $2 < 0 THEN array_size($1) + $2 WHEN $2 = "
              "0 AND $1 IS NOT NULL THEN raise_error('The indexes of an array start at 1') END)"),
      Defined(kSpark, "[]", "array:array, index:integral", "get($1, $2)").Labelled("{0}[{1}]"),
      Defined(kAthena, "[]", "array:array, index:bigint",
              "if($2 < 1 OR $2 > array_size($1), fail('The index is outside the array. Use "
              "element_at to get null'), get($1, $2 - 1))"),
      Built(kSpark, "array_size", "col:array", Size),
      Built(kInternal, "_size", "list", Size),
      Defined(kSpark, "size cardinality", "col:array", "coalesce(_size($1), -1)"),
      Defined(kSpark, "size cardinality", "col:map", "coalesce(_size($1), -1)"),
      Defined(kAthena, "cardinality", "x:array", "CAST(_size($1) AS BIGINT)"),
      Defined(kAthena, "cardinality", "x:map", "CAST(_size($1) AS BIGINT)"),
      Built(kBoth, "slice", "x:array, start:int, length:int", Slice),
      Built(kInternal, "_sort_by",
            "values:array, keys:array, ascending:boolean, nulls_last:boolean", SortBy),
      Defined(kSpark, "sort_array", "col:array, asc:boolean=true", "_sort_by($1, $1, $2, NOT $2)"),
      Defined(kBoth, "array_sort", "col:array", "_sort_by($1, $1, true, true)")
          .Labelled("array_sort({0}, lambdafunction((IF(((namedlambdavariable() IS NULL) AND "
                    "(namedlambdavariable() IS NULL)), 0, "
                    "(IF((namedlambdavariable() IS NULL), 1, (IF((namedlambdavariable() IS NULL), "
                    "-1, (IF((namedlambdavariable() < namedlambdavariable()), -1, "
                    "(IF((namedlambdavariable() > namedlambdavariable()), 1, 0)))))))))), "
                    "namedlambdavariable(), namedlambdavariable()))"),
      Defined(kBoth, "reverse", "col:array",
              "_sort_by($1, transform($1, (x, i) -> i), false, true)"),
      Built(kBoth, "array_distinct", "col:array", Distinct),
      Built(kInternal, "_among _not_among", "left:array, right:array", Among),
      Defined(kBoth, "array_union", "col1:array, col2:array", "array_distinct(concat($1, $2))"),
      Defined(kBoth, "array_intersect", "col1:array, col2:array", "array_distinct(_among($1, $2))"),
      Defined(kBoth, "array_except", "col1:array, col2:array",
              "array_distinct(_not_among($1, $2))"),
      Defined(kBoth, "arrays_overlap", "a1:array, a2:array",
              "CASE WHEN $1 IS NULL OR $2 IS NULL THEN NULL WHEN _size(_among(array_compact($1), "
              "$2)) > 0 THEN true "
              "WHEN _size($1) = 0 OR _size($2) = 0 OR NOT exists(concat($1, $2), x -> x IS NULL) "
              "THEN false END"),
      Built(kBoth, "array_position", "col:array, ^value", Position),
      Defined(kSpark, "array_contains", "col:array, ^value",
              "array_position($1, $2) > 0 OR ($2 IS NULL OR exists($1, x -> x IS NULL)) AND NULL"),
      Defined(kAthena, "contains", "array:array, value", "array_contains($1, $2)"),
      Defined(
          kBoth, "array_remove", "col:array, ^element",
          "if($2 IS NULL, NULL, filter(concat($1, slice(array($2), 1, 0)), x -> NOT x <=> $2))"),
      Defined(kSpark, "array_compact", "col:array", "filter($1, x -> x IS NOT NULL)"),
      Defined(kSpark, "array_append", "col:array, ^value", "concat($1, array($2))"),
      Defined(kSpark, "array_prepend", "col:array, ^value", "concat(array($2), $1)"),
      Defined(kSpark, "array_insert", "arr:array, pos:int, ^value",
              "CASE WHEN $2 = 0 THEN raise_error('The indexes of an array start at 1') "
              "WHEN $2 > 0 THEN concat(slice($1, 1, $2 - 1), array_repeat(NULL, $2 - 1 - "
              "_size($1)), array($3), slice($1, $2, _size($1))) "
              "ELSE concat(slice($1, 1, greatest(_size($1) + $2 + 1, 0)), array($3), "
              "array_repeat(NULL, -$2 - 1 - _size($1)), "
              "slice($1, greatest(_size($1) + $2 + 2, 1), _size($1))) END"),
      Defined(kSpark, "array_min", "col:array", "get(_sort_by($1, $1, true, true), 0)"),
      Defined(kSpark, "array_max", "col:array", "get(_sort_by($1, $1, false, true), 0)"),
      Defined(kAthena, "array_min", "array:array", "get(_sort_by($1, $1, true, false), 0)"),
      Defined(kAthena, "array_max", "array:array", "get(_sort_by($1, $1, false, false), 0)"),
      Defined(kBoth, "array_join", "col:array, ^delimiter:string",
              "if($1 IS NULL, NULL, concat_ws($2, CAST($1 AS ARRAY<STRING>)))"),
      Defined(kBoth, "array_join", "col:array, ^delimiter:string, ^null_replacement:string",
              "if($3 IS NULL, NULL, array_join(transform($1, x -> coalesce(CAST(x AS STRING), "
              "$3)), $2))"),
      Computed(
          kInternal, "_count", "first, last, step",
          [](int64_t first, int64_t last, int64_t step) { return CountUp(first, last, step); }),
      Built(kBoth, "sequence", "start, stop, step?", Sequence),
      Defined(kSpark, "array_repeat", "col, count:int",
              "transform(slice(_count(0, if($2 < 0, 0, $2), 1), 2, 2147483647), x -> $1)"),
      Defined(kAthena, "repeat", "element, count:int", "array_repeat($1, $2)"),
      Built(kSpark, "arrays_zip", "*cols:array", Zip),
      Built(kAthena, "zip", "*arrays:array", Zip),
  };
}

}  // namespace mastic
