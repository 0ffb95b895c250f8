// Maps and structs. Most functions on maps work on the array of their entries.

#include <unordered_map>

#include "base/text.h"
#include "eval/binder.h"
#include "eval/evaluator.h"
#include "eval/functions/families.h"
#include "eval/functions/lists.h"
#include "eval/sort_keys.h"
#include "eval/value_text.h"
#include "expr/parser.h"

namespace mastic {
namespace {

TermPtr MakeStruct(Call& call) {
  Names names;
  for (size_t i = 0; i < call.args.size(); ++i) {
    const std::string given =
        call.syntax == nullptr || call.athena() ? "" : Binder::GivenName(*call.syntax->args[i]);
    names.push_back(!given.empty()  ? given
                    : call.athena() ? fmt::format("field{}", i)
                                    : fmt::format("col{}", i + 1));
  }
  return StructTerm(call.args, names);
}

TermPtr NamedStruct(Call& call) {
  Names names;
  Terms values;
  for (size_t i = 0; i < call.args.size(); i += 2) {
    if (call.kind(i) != Kind::kString || i + 1 == call.args.size())
      call.Mismatch("It takes names and values in turn.");
    names.push_back(call.Text(i));
    values.push_back(call.args[i + 1]);
  }
  return StructTerm(values, names);
}

/// The place of the field that the second argument names, or -1.
int FindField(const Call& call, const Field& type) {
  const std::string name = call.Text(1);
  int found = -1;
  for (int i = 0; i < std::ssize(type.children); ++i) {
    if (!call.settings()->SameName(type.children[i].name, name)) continue;
    if (found >= 0)
      throw BadQuery("[AMBIGUOUS_REFERENCE_TO_FIELDS] Several fields are named {}", name);
    found = i;
  }
  return found;
}

TermPtr Member(Call& call) {
  call.SetLabel(call.kind(0) == Kind::kMap ? "{0}[{1}]" : "{0}.{1}");
  if (call.kind(0) == Kind::kNull) return call.args[0];
  if (call.kind(0) == Kind::kMap && !call.athena()) return call.Expand("element_at($1, $2)");
  if (call.kind(0) == Kind::kArray && call.type(0).children[0].kind == Kind::kStruct &&
      !call.athena())
    return call.Expand("transform($1, x -> x[$2])");
  if (call.kind(0) == Kind::kArray && !call.athena() && call.name == "[]")
    return call.Expand("get($1, $2)");
  if (call.kind(0) != Kind::kStruct)
    throw BadQuery("[INVALID_EXTRACT_BASE_FIELD_TYPE] A value of {} has no field {}",
                   TypeName(call.type(0), call.binder.dialect()), call.Text(1));
  const int place = FindField(call, call.type(0));
  if (place < 0)
    throw BadQuery("[FIELD_NOT_FOUND] There is no field {} among {}", call.Text(1),
                   Join(ChildNames(call.type(0))));
  return FieldTerm(call.args[0], place);
}

/// Column.withField and dropFields: the second argument is a path, and a third the new value.
TermPtr ChangeField(Call& call) {
  const Names path = ParseColumnName(call.Text(1))->parts;
  const std::function<TermPtr(const TermPtr&, size_t)> change = [&](const TermPtr& value,
                                                                    size_t depth) {
    if (value->type.kind != Kind::kStruct) call.Mismatch("Only a struct has fields.");
    const bool is_last = depth + 1 == path.size();
    const bool drops = call.args.size() == 2;
    Names names;
    Terms fields;
    bool found = false;
    for (size_t i = 0; i < value->type.children.size(); ++i) {
      const bool is_it = call.settings()->SameName(value->type.children[i].name, path[depth]);
      found |= is_it;
      if (is_it && is_last && drops) continue;
      names.push_back(is_it && is_last ? path[depth] : value->type.children[i].name);
      fields.push_back(!is_it    ? FieldTerm(value, i)
                       : is_last ? call.args[2]
                                 : change(FieldTerm(value, i), depth + 1));
    }
    if (!found && !is_last) throw BadQuery("[FIELD_NOT_FOUND] There is no field {}", path[depth]);
    if (!found && !drops) {
      names.push_back(path[depth]);
      fields.push_back(call.args[2]);
    }
    if (fields.empty()) throw BadQuery("A struct cannot lose all its fields");
    const TermPtr changed = StructTerm(fields, names);
    return value->type.nullable ? call.binder.Expand("if($1 IS NULL, NULL, $2)", {value, changed})
                                : changed;
  };
  return change(call.args[0], 0);
}

TermPtr Entries(Call& call) {
  return call.MakeStrict(ArrayOf(WithNullable(MakeSchema(call.type(0).children), false)),
                         [](const Inputs& in) {
                           const Vector maps = in[0].Spread(in.rows);
                           Column result = MakeColumn(in.type);
                           result.length = in.rows;
                           result.valid = maps->valid;
                           result.offsets = maps->offsets;
                           result.children[0].length = maps->children[0].length;
                           result.children[0].children = maps->children;
                           return result;
                         });
}

/// Which of the entries with one key counts; `kNone` makes them an error.
enum class Winner { kNone, kFirst, kLast };

TermPtr FromEntries(Call& call, Winner winner) {
  const Field& entry = call.type(0).children[0];
  if (entry.kind != Kind::kStruct || entry.children.size() != 2 ||
      Holds(entry.children[0], Kind::kMap))
    call.Mismatch();
  if (winner == Winner::kNone && call.settings()->last_map_key_wins) winner = Winner::kLast;
  const Field type = WithNullable(MapOf(entry.children[0], entry.children[1]),
                                  call.type(0).nullable || entry.nullable);
  return call.Make(type, [winner, settings = call.settings()](const Inputs& in) {
    const Column& entries = in[0]->children[0];
    const Column keys = SortKeysOf(entries.children[0]);
    Column result = MakeColumn(in.type);
    std::array<std::vector<int32_t>, 2> picks;
    for (int64_t row = 0; row < in.rows; ++row) {
      const Elements list(in[0], row);
      bool is_null = in[0].IsNull(row);
      for (int32_t i = list.begin; i < list.end; ++i) is_null |= entries.IsNull(i);
      std::unordered_map<std::string_view, size_t> places;
      for (int32_t i = list.begin; i < list.end && !is_null; ++i) {
        if (entries.children[0].IsNull(i))
          throw BadInput("[NULL_MAP_KEY] The key of a map cannot be null");
        const auto [place, is_new] = places.try_emplace(keys.Bytes(i), picks[0].size());
        for (size_t side = 0; is_new && side < 2; ++side) picks.at(side).push_back(i);
        if (!is_new && winner == Winner::kLast) picks[1][place->second] = i;
        if (!is_new && winner == Winner::kNone)
          throw BadInput(
              "[DUPLICATED_MAP_KEY] A map has the key {} twice",
              Excerpt(ValueText(entries.children[0], i, TextStyle::kSparkShow, *settings)));
      }
      if (is_null) result.valid.Clear(row);
      result.offsets.Push(static_cast<int32_t>(picks[0].size()));
    }
    result.length = in.rows;
    for (const size_t side : {0, 1})
      result.children[side] = TakeRows(entries.children[side], picks.at(side));
    return result;
  });
}

TermPtr CreateMap(Call& call) {
  if (call.args.size() % 2 == 1) call.Mismatch("It takes keys and values in turn.");
  std::array<Terms, 2> sides;
  for (size_t i = 0; i < call.args.size(); ++i) sides.at(i % 2).push_back(call.args[i]);
  return call.binder.Apply("map_from_arrays", {call.binder.Apply("array", sides[0]),
                                               call.binder.Apply("array", sides[1])});
}

TermPtr ConcatMaps(Call& call) {
  if (call.args.empty()) return CreateMap(call);
  call.Unify();
  for (TermPtr& map : call.args) map = call.binder.Apply("map_entries", {map});
  call.args = {call.binder.Apply("concat", call.args)};
  return FromEntries(call, call.athena() ? Winner::kLast : Winner::kNone);
}

/// A key of another plain type is converted to the map's.
TermPtr Lookup(Call& call) {
  const Field& key = call.type(0).children[0];
  if (!call.athena() && !IsNested(key.kind) && key.kind != Kind::kNull &&
      !(IsNumber(key.kind) && IsNumber(call.kind(1))))
    call.Coerce(1, key);
  return call.Expand("get(map_values($1), array_position(map_keys($1), $2) - 1)");
}

/// The array of a map's keys or values.
TermPtr Side(Call& call) {
  const size_t side = call.name == "map_keys" ? 0 : 1;
  return call.MakeStrict(ArrayOf(WithNullable(call.type(0).children[side], true)),
                         [side](const Inputs& in) {
                           Column result = *in[0].Spread(in.rows);
                           result.kind = Kind::kArray;
                           result.children.erase(result.children.begin() + (side == 0 ? 1 : 0));
                           return result;
                         });
}

}  // namespace

TermPtr StructTerm(Terms values, const Names& names) {
  Field type = WithNullable(MakeSchema(), false);
  for (size_t i = 0; i < values.size(); ++i)
    type.children.push_back(Named(names[i], values[i]->type));
  const auto kernel = [](const Inputs& in) {
    Column result = MakeColumn(in.type);
    result.length = in.rows;
    for (size_t i = 0; i < in.values.size(); ++i) result.children[i] = *in[i].Spread(in.rows);
    return result;
  };
  return MakeTerm({.op = Term::kCall,
                   .type = std::move(type),
                   .args = std::move(values),
                   .name = "struct",
                   .kernel = kernel,
                   .is_harmless = true});
}

Functions MapFunctions() {
  return {
      Built(kSpark, "struct", "*cols", MakeStruct),
      Built(kAthena, "row", "*values", MakeStruct),
      Built(kSpark, "named_struct", "*cols", NamedStruct),
      Built(kBoth, ".", "value, name:string", Member).Labelled("{0}.{1}"),
      Built(kSpark, "[]", "map:map, key", Lookup).Labelled("{0}[{1}]"),
      Built(kSpark, "[]", "value, name:string", Member).Labelled("{0}[{1}]"),
      Built(kAthena, "[]", "row:struct, index:bigint",
            [](Call& call) {
              const auto index = call.Constant(1).Value<int64_t>(0);
              if (index < 1 || index > std::ssize(call.type(0).children))
                throw BadQuery("The row has no field {}", index);
              return FieldTerm(call.args[0], index - 1);
            }),
      Built(kAthena, "[]", "map:map, key", Lookup),
      Built(kSpark, "~with_field", "struct, path:string, value", ChangeField)
          .Labelled("update_fields({0}, WithField({2}))"),
      Built(kSpark, "~drop_field", "struct, path:string", ChangeField)
          .Labelled("update_fields({0}, dropfield())"),
      Built(kSpark, "create_map ~map", "*cols", CreateMap).Labelled("map"),
      Built(kAthena, "map", "", CreateMap),
      Defined(kAthena, "map", "keys:array, values:array", "map_from_arrays($1, $2)"),
      Defined(kSpark, "map_from_arrays", "col1:array, col2:array",
              "map_from_entries(if(_size($1) != _size($2), raise_error('The keys and values of a "
              "map differ in number'), arrays_zip($1, $2)))"),
      Built(kBoth, "map_from_entries", "col:array",
            [](Call& call) { return FromEntries(call, Winner::kNone); }),
      Built(kInternal, "_map_of_first", "entries:array",
            [](Call& call) { return FromEntries(call, Winner::kFirst); }),
      Built(kBoth, "map_entries", "col:map", Entries),
      Built(kBoth, "map_keys map_values", "col:map", Side),
      Built(kBoth, "element_at", "col:map, ^extraction", Lookup),
      Built(kSpark, "try_element_at", "col:map, extraction", Lookup),
      Defined(kSpark, "map_contains_key", "col:map, ^value",
              "array_position(map_keys($1), $2) > 0"),
      Built(kBoth, "map_concat", "*cols:map", ConcatMaps),
      Defined(kBoth, "map_filter", "col:map, f:lambda",
              "map_from_entries(filter(map_entries($1), e -> $2(e.key, e.value)))"),
      Defined(
          kBoth, "transform_keys", "col:map, f:lambda",
          "map_from_entries(transform(map_entries($1), e -> struct($2(e.key, e.value), e.value)))"),
      Defined(
          kBoth, "transform_values", "col:map, f:lambda",
          "map_from_entries(transform(map_entries($1), e -> struct(e.key, $2(e.key, e.value))))"),
      Defined(kBoth, "map_zip_with", "col1:map, col2:map, f:lambda",
              "map_from_entries(transform(array_union(map_keys($1), map_keys($2)), k -> struct(k, "
              "$3(k, $1[k], $2[k]))))"),
      Defined(kSpark, "str_to_map", "text:string, pairDelim:string=',', keyValueDelim:string=':'",
              "map_from_entries(transform(transform(split($1, $2), pair -> split(pair, $3, 2)), "
              "pair -> struct(pair[0], pair[1])))"),
      Defined(kAthena, "split_to_map",
              "text:string, entryDelimiter:string, keyValueDelimiter:string",
              "map_from_entries(transform(transform(filter(split($1, $2), pair -> pair != ''), "
              "pair -> split(pair, $3)), pair -> row(pair[1], pair[2])))"),
  };
}

}  // namespace mastic
