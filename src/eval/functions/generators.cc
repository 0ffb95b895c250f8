// Functions that give several rows for one. Each is an array of structs, whose fields become
// columns.

#include "eval/binder.h"
#include "eval/functions/families.h"
#include "eval/functions/lists.h"

namespace mastic {
namespace {

TermPtr Generate(const TermPtr& rows, bool outer) {
  const Field& row = rows->type.children[0];
  return MakeTerm({.op = Term::kGenerator,
                   .type = outer ? AllNullable(row) : row,
                   .args = {rows},
                   .name = outer ? "outer" : ""});
}

Function RowGenerator(const char* names, const char* parameters, const char* sql) {
  return Built(kSpark, names, parameters, [sql](Call& call) {
    const TermPtr rows = call.Expand(sql);
    if (rows->type.children[0].kind != Kind::kStruct) call.Mismatch();
    return Generate(rows, call.name.ends_with("_outer"));
  });
}

TermPtr Stack(Call& call) {
  const auto rows = static_cast<size_t>(std::max(call.Constant(0).Value<int32_t>(0), 0));
  if (rows == 0 || rows > kMaxExpressionDepth * 100)
    call.Mismatch("The number of rows must be positive.");
  const size_t width = (call.args.size() - 2) / rows + 1;
  call.args.resize(1 + rows * width, NullTerm(Scalar(Kind::kNull)));
  Names names;
  for (size_t i = 0; i < width; ++i) names.push_back(fmt::format("col{}", i));
  Terms structs;
  for (auto first = call.args.begin() + 1; first != call.args.end();
       first += static_cast<int>(width))
    structs.push_back(StructTerm({first, first + static_cast<int>(width)}, names));
  const TermPtr array = call.binder.Apply("array", structs);
  return MakeTerm(
      {.op = Term::kGenerator, .type = AllNullable(array->type.children[0]), .args = {array}});
}

TermPtr JsonTuple(Call& call) {
  Names names;
  Terms fields;
  for (const TermPtr& key : std::span(call.args).subspan(1)) {
    names.push_back(fmt::format("c{}", names.size()));
    fields.push_back(call.binder.Apply("_json_field", {call.args[0], key}));
  }
  return Generate(call.binder.Apply("array", {StructTerm(fields, names)}), false);
}

/// Athena's UNNEST: arrays and maps side by side, with the fields of rows as columns of their own.
TermPtr Unnest(Call& call) {
  std::string columns;
  int count = 0;
  const auto add = [&](const std::string& name, const std::string& sql) {
    call.args.push_back(
        ValueTerm(Kind::kString, name.empty() ? fmt::format("_col{}", count) : name));
    columns += fmt::format("{}${}, {}", count++ > 0 ? ", " : "", call.args.size(), sql);
  };
  Terms lists = call.args;
  for (size_t i = 0; i < lists.size(); ++i) {
    if (lists[i]->type.kind == Kind::kMap) lists[i] = call.binder.Apply("map_entries", {lists[i]});
    if (lists[i]->type.kind != Kind::kArray) call.Mismatch("It takes arrays and maps.");
    lists[i] = call.binder.Expand("coalesce($1, array())", {lists[i]});
    const Field& element = lists[i]->type.children[0];
    if (element.kind != Kind::kStruct) add("", fmt::format("p[{}]", i + 1));
    for (size_t field = 0; element.kind == Kind::kStruct && field < element.children.size();
         ++field)
      add(element.children[field].name, fmt::format("p[{}][{}]", i + 1, field + 1));
    // Athena gives an array of rows as one column if just one name is given for it.
    if (element.kind == Kind::kStruct && lists.size() == 1 && call.kind(0) == Kind::kArray)
      add("$row", "p[1]");
  }
  if (call.name.ends_with("ordinality")) add("", "CAST(i + 1 AS BIGINT)");
  call.args.push_back(call.binder.Apply("zip", lists));
  return Generate(call.Expand(fmt::format("transform(${}, (p, i) -> named_struct({}))",
                                          call.args.size(), columns)),
                  false);
}

}  // namespace

Functions GeneratorFunctions() {
  return {
      RowGenerator("explode explode_outer", "col:array",
                   "transform($1, x -> named_struct('col', x))"),
      RowGenerator("explode explode_outer", "col:map", "map_entries($1)"),
      RowGenerator("posexplode posexplode_outer", "col:array",
                   "transform($1, (x, i) -> named_struct('pos', i, 'col', x))"),
      RowGenerator("posexplode posexplode_outer", "col:map",
                   "transform(map_entries($1), (e, i) -> named_struct('pos', i, 'key', e.key, "
                   "'value', e.value))"),
      RowGenerator("inline inline_outer", "col:array", "$1"),
      Built(kSpark, "stack", "rows:int, col, *cols", Stack),
      Built(kSpark, "json_tuple", "col:string, ^field:string, *^fields:string", JsonTuple),
      Built(kAthena, "unnest unnest_with_ordinality", "list, *lists", Unnest),
  };
}

}  // namespace mastic
