// Whole values from and to JSON and CSV text.

#include "base/text.h"
#include "eval/binder.h"
#include "eval/evaluator.h"
#include "eval/functions/families.h"
#include "eval/functions/lists.h"
#include "eval/row_kernel.h"
#include "expr/parser.h"
#include "formats/spark/json_values.h"
#include "formats/spark/spark_csv.h"

namespace mastic {
namespace {

/// The constant map of options at `index`, if there is one, and the session's own settings.
Options OptionsAt(const Call& call, size_t index) {
  Options options;
  options.Set("timeZone", call.settings()->zone->name());
  if (call.settings()->legacy_time_parser) options.Set("timeParserPolicy", "LEGACY");
  if (index >= call.args.size()) return options;
  const Column& map = call.Constant(index);
  for (int32_t i = 0; i < map.Offset(1); ++i)
    options.Set(map.children[0].Bytes(i), std::string(map.children[1].Bytes(i)));
  return options;
}

/// Makes a row of a struct stand for a malformed text: all null, but for the column for that text.
void PushMalformed(Column& to, const MalformedRule& rule, Text text, Text cause, Tally& tally,
                   bool keeps_row) {
  if (rule.mode == MalformedRule::kFail)
    throw BadInput("[MALFORMED_RECORD_IN_PARSING] {} is malformed: {}", Excerpt(text), cause);
  tally.Add("Malformed texts were parsed to nulls", 1, Excerpt(text));
  if (to.kind != Kind::kStruct) return to.PushNulls(keeps_row ? 0 : 1);
  to.length += keeps_row ? 0 : 1;
  for (Column& field : to.children) {
    if (field.name == rule.column && field.kind == Kind::kString) {
      field.Truncate(to.length - 1);
      field.PushBytes(text);
    }
    field.PushNulls(to.length - field.length);
  }
}

TermPtr FromJson(Call& call) {
  const Field type = AllNullable(ParseSparkType(call.Text(1)));
  if (!IsNested(type.kind))
    throw BadQuery("The schema of from_json must be a struct, an array or a map");
  const Options options = OptionsAt(call, 2);
  return call.Make(type, [times = TimeFormats(options), rule = MalformedRule(options),
                          cursor = MakeJsonCursor(options, true)](const Inputs& in) {
    Column result = MakeColumn(in.type);
    JsonValueReader reader(in.type, times);
    reader.reprints = true;
    JsonCursor json = cursor;
    const bool takes_lone_object =
        in.type.kind == Kind::kArray && in.type.children[0].kind == Kind::kStruct;
    for (int64_t row = 0; row < in.rows; ++row) {
      const Text text = Trim(in[0]->Bytes(in[0].At(row)));
      if (text.empty()) {
        result.PushNulls(1);
        continue;
      }
      json.StartOnCopy(takes_lone_object && text[0] == '{' ? "[" + std::string(text) + "]" : text);
      try {
        reader.Read(json, result);
        if (result.IsNull(row)) throw Malformed{nullptr, "it is not of the schema's type"};
        if (!reader.misfit.empty())
          PushMalformed(result, rule, text, reader.misfit, in.tally, true);
      } catch (const Malformed& fault) {
        result.Truncate(row);
        PushMalformed(result, rule, text, fault.cause, in.tally, false);
      }
      reader.misfit.clear();
    }
    return result;
  });
}

TermPtr ToJson(Call& call) {
  if (!IsNested(call.kind(0)) && call.name == "to_json") call.Mismatch();
  if (HoldsKind(call.type(0), IsInterval))
    throw Unsupported("Intervals cannot be written as JSON").Hint("Cast them to string.");
  Options options = OptionsAt(call, 1);
  if (options.Flag("pretty")) throw Unsupported("The option pretty of to_json is not supported");
  if (call.athena()) options.Set("timestampNTZFormat", "yyyy-MM-dd HH:mm:ss.SSS");
  const bool omits_nulls = options.Flag("ignoreNullFields", !call.athena());
  return call.Make(
      call.athena() ? JsonType() : Scalar(Kind::kString),
      [times = TimeFormats(options), omits_nulls, type = call.type(0)](const Inputs& in) {
        Column values = *in[0].Spread(in.rows);
        Relabel(values, type);
        const JsonRules rules = times.Rules(omits_nulls);
        const JsonPrinter printer(values, JsonPrinter::Style::kCompact, &rules);
        Column result = MakeColumn(in.type);
        result.valid = values.valid;
        for (int64_t row = 0; row < in.rows; ++row) {
          if (!values.IsNull(row)) printer.AppendJson(row, result.values);
          result.EndBytes();
        }
        return result;
      });
}

TermPtr SchemaOfJson(Call& call) {
  const Options options = OptionsAt(call, 1);
  const JsonTypeFinder finder(options);
  JsonCursor json = MakeJsonCursor(options, true);
  Field type = MakeSchema({MakeField("value", Kind::kNull)});
  json.StartOnCopy(call.Text(0));
  try {
    finder.Add(json, type.children[0]);
  } catch (const Malformed& fault) {
    throw BadInput("{}", fault.cause);
  }
  type = finder.Settled(type);
  return ValueTerm(Kind::kString, SqlTypeName(type.children.empty() ? type : type.children[0]));
}

/// Calls `on_cell` with each cell of a text.
template <typename OnCell>
void SplitCsv(const SparkCsvSettings& settings, Text text, OnCell on_cell) {
  Buffer line;
  line.Append(text);
  line.Append({"\n\0", 2});
  const char* end = line.data() + text.size();
  SparkCsvCells(settings).ReadRecord(line.data(), {line.data(), end, end, true}, on_cell);
}

TermPtr FromCsv(Call& call) {
  const Field type = WithNullable(AllNullable(ParseSparkType(call.Text(1))), call.type(0).nullable);
  if (type.kind != Kind::kStruct || std::ranges::any_of(type.children, IsNested, &Field::kind))
    throw BadQuery("The schema of from_csv must list plain columns");
  return call.Make(type, [settings =
                              SparkCsvSettings(OptionsAt(call, 2), false)](const Inputs& in) {
    Column result = MakeColumn(in.type);
    for (int64_t row = 0; row < in.rows; ++row) {
      if (in[0].IsNull(row)) {
        result.PushNulls(1);
        continue;
      }
      const Text text = in[0]->Bytes(in[0].At(row));
      size_t count = 0;
      bool fits = true;
      SplitCsv(settings, text, [&](Text cell) {
        if (count == result.children.size()) {
          fits = false;
        } else {
          fits &= settings.Push(cell, result.children[count++]);
        }
      });
      ++result.length;
      if (!fits || count < result.children.size())
        PushMalformed(result, settings.rule, text, "it does not fit the schema", in.tally, true);
    }
    return result;
  });
}

TermPtr ToCsv(Call& call) {
  if (std::ranges::any_of(call.type(0).children, [](const Field& field) {
        return IsNested(field.kind) || field.kind == Kind::kBinary || IsInterval(field.kind);
      }))
    throw Unsupported("to_csv is supported only for structs of plain fields");
  const Options options = OptionsAt(call, 1);
  return call.MakeStrict(
      Scalar(Kind::kString), [settings = SparkCsvSettings(options, true),
                              quotes_all = options.Flag("quoteAll")](const Inputs& in) {
        const Vector records = in[0].Spread(in.rows);
        const JsonRules rules = settings.times.Rules(false);
        std::vector<JsonPrinter> printers;
        for (const Column& field : records->children)
          printers.emplace_back(field, JsonPrinter::Style::kCompact, &rules);
        Column result = MakeColumn(in.type);
        result.valid = records->valid;
        for (int64_t row = 0; row < in.rows; ++row) {
          if (!records->IsNull(row))
            AppendSparkCsv(settings, quotes_all, *records, printers, row, result.values);
          result.EndBytes();
        }
        return result;
      });
}

TermPtr SchemaOfCsv(Call& call) {
  const SparkCsvSettings settings(OptionsAt(call, 1), false);
  Field type = MakeSchema();
  SplitCsv(settings, call.Text(0), [&](Text cell) {
    Field& field = type.children.emplace_back(
        MakeField(fmt::format("_c{}", type.children.size()), Kind::kNull));
    settings.Widen(cell, field);
    if (field.kind == Kind::kNull) field.kind = Kind::kString;
  });
  return ValueTerm(Kind::kString, SqlTypeName(type));
}

/// Athena's cast from json to the type of the second argument.
TermPtr FromJsonValue(Call& call) {
  const Field& type = call.type(1);
  if (IsJson(type)) return call.args[0];
  if (!IsNested(type.kind)) {
    return call.Expand(
        "_like($2, if(regexp_like(_text_of($1), '^[\\\\[{]'), fail('Nested JSON cannot be cast to "
        "a plain type'), json_extract_scalar($1, '$')))");
  }
  for (const Field& child : type.children) call.args.push_back(NullTerm(child));
  if (type.kind == Kind::kArray)
    return call.Expand("transform(_json_items($1, '['), x -> _from_json_value(x, $3))");
  if (type.kind == Kind::kMap)
    return call.Expand(
        "map(transform(json_object_keys($1), k -> _like($3, k)), transform(_json_items($1, '{'), x "
        "-> _from_json_value(x, $4)))");
  Terms fields;
  for (size_t i = 0; i < type.children.size(); ++i) {
    const Terms args = {call.args[0], call.args[i + 2],
                        ValueTerm(Kind::kString, Lower(type.children[i].name)),
                        ValueTerm(Kind::kInt, static_cast<int32_t>(i))};
    fields.push_back(call.binder.Expand(
        "_from_json_value(if(starts_with(_text_of($1), '['), get(_json_items($1, '['), $4), "
        "get(_json_items($1, '{'), array_position(transform(json_object_keys($1), k -> lower(k)), "
        "$3) - 1)), $2)",
        args));
  }
  return call.binder.Expand("if(coalesce(_text_of($1), 'null') = 'null', NULL, $2)",
                            {call.args[0], StructTerm(fields, ChildNames(type))});
}

}  // namespace

Functions JsonFunctions() {
  return {
      Built(kSpark, "from_json", "col:string, ^schema:string, options:map<string,string>?",
            FromJson)
          .Labelled("from_json({0})"),
      Built(kSpark, "to_json", "col, options:map<string,string>?", ToJson).Labelled("to_json({0})"),
      Built(kSpark, "schema_of_json", "^json:string, options:map<string,string>?", SchemaOfJson)
          .Labelled("schema_of_json({0})"),
      Built(kSpark, "from_csv", "col:string, ^schema:string, options:map<string,string>?", FromCsv)
          .Labelled("from_csv({0})"),
      Built(kSpark, "to_csv", "col:struct, options:map<string,string>?",
            [](Call& call) { return call.binder.Expand("nullif($1, '')", {ToCsv(call)}); })
          .Labelled("to_csv({0})"),
      Built(kSpark, "schema_of_csv", "^csv:string, options:map<string,string>?", SchemaOfCsv)
          .Labelled("schema_of_csv({0})"),
      Built(kInternal, "_as_json", "value", ToJson),
      Built(kInternal, "_from_json_value", "json, model", FromJsonValue),
      Defined(kInternal, "_text_of", "json:string", "$1"),
  };
}

}  // namespace mastic
