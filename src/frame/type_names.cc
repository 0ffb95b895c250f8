#include "frame/type_names.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>

#include "base/error.h"
#include "base/text.h"

namespace mastic {
namespace {

std::optional<Kind> KindNamed(const std::string& name) {
  static const std::map<std::string_view, Kind> kAliases = {
      {"void", Kind::kNull},       {"unknown", Kind::kNull},
      {"bool", Kind::kBoolean},    {"tinyint", Kind::kByte},
      {"smallint", Kind::kShort},  {"integer", Kind::kInt},
      {"bigint", Kind::kLong},     {"real", Kind::kFloat},
      {"numeric", Kind::kDecimal}, {"timestamp_ntz", Kind::kTimestampNtz},
      {"varchar", Kind::kString},  {"char", Kind::kString},
      {"text", Kind::kString},     {"set", Kind::kArray},
      {"object", Kind::kStruct}};
  if (const auto alias = kAliases.find(name); alias != kAliases.end()) return alias->second;
  for (int i = 0; i <= static_cast<int>(Kind::kChoice); ++i) {
    const auto kind = static_cast<Kind>(i);
    if (KindName(kind) == name && !IsInterval(kind)) return kind;
  }
  return std::nullopt;
}

class TypeParser {
 public:
  explicit TypeParser(std::string_view text) : text_(text), rest_(text) {}

  Field ParseAll() {
    Field type = Parse("", 0);
    if (!Trim(rest_).empty()) Fail();
    return type;
  }

 private:
  Field Parse(std::string name, int depth) {
    const auto kind = KindNamed(Lower(TakeUntil("<>(),")));
    if (!kind || depth > kMaxNesting) Fail();
    Field type = MakeField(std::move(name), *kind);
    if (type.kind == Kind::kDecimal) {
      ParseDigits(type);
    } else if (type.kind == Kind::kString && Take('(')) {
      TakeNumber();
      Expect(')');
    } else if (IsNested(type.kind) && type.kind != Kind::kChoice && Take('<')) {
      ParseChildren(type, depth + 1);
      Expect('>');
    }
    return type;
  }

  void ParseDigits(Field& type) {
    type.precision = 10;
    type.scale = 2;
    if (!Take('(')) return;
    type.precision = TakeNumber();
    type.scale = Take(',') ? TakeNumber() : 0;
    Expect(')');
    if (type.precision < 1 || type.precision > kMaxDecimalDigits || type.scale > type.precision)
      Fail();
  }

  void ParseChildren(Field& type, int depth) {
    if (type.kind == Kind::kArray) {
      type.children.push_back(Parse("element", depth));
    } else if (type.kind == Kind::kMap) {
      type.children.push_back(Parse("key", depth));
      Expect(',');
      type.children.push_back(Parse("value", depth));
    } else if (!Trim(rest_).starts_with('>')) {
      do {
        const bool quoted = Take('`');
        std::string name(TakeUntil(quoted ? "`" : ":"));
        if (quoted) Expect('`');
        Expect(':');
        type.children.push_back(Parse(std::move(name), depth));
      } while (Take(','));
    }
  }

  std::string_view TakeUntil(std::string_view stops) {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(stops));
    rest_.remove_prefix(word.size());
    return Trim(word);
  }
  int TakeNumber() {
    const int64_t number = ParseInteger(TakeUntil(",)")).value_or(-1);
    if (number < 0) Fail();
    return static_cast<int>(std::min<int64_t>(number, 1 << 30));
  }
  bool Take(char symbol) {
    rest_ = Trim(rest_);
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(1);
    return true;
  }
  void Expect(char symbol) {
    if (!Take(symbol)) Fail();
  }
  [[noreturn]] void Fail() const {
    throw BadInput("{} is not a type", Excerpt(text_))
        .Hint("Types are spelt like string, bigint, decimal(10,2) and array<struct<a:int>>.");
  }

  std::string_view text_;
  std::string_view rest_;
};

void AppendTree(const Field& parent, const std::string& indent, std::string& out) {
  for (const Field& child : parent.children) {
    out += indent + "|-- ";
    if (parent.kind == Kind::kMap) {
      out += child.name + "Type: ";
    } else if (parent.kind != Kind::kChoice) {
      out += child.name + ": ";
    }
    out.append(KindName(child.kind)).push_back('\n');
    AppendTree(child, indent + "|    ", out);
  }
}

}  // namespace

Field ParseType(std::string_view text) { return TypeParser(text).ParseAll(); }

std::string HiveTypeName(const Field& type) {
  std::vector<std::string> parts;
  for (const Field& child : type.children) {
    const bool quoted = child.name.find_first_of(":,<>") != std::string::npos;
    const std::string label = quoted ? "`" + child.name + "`:" : child.name + ":";
    parts.push_back((IsList(type.kind) ? "" : label) + HiveTypeName(child));
  }
  switch (type.kind) {
    case Kind::kNull: return "void";
    case Kind::kByte: return "tinyint";
    case Kind::kShort: return "smallint";
    case Kind::kLong: return "bigint";
    case Kind::kDecimal: return fmt::format("decimal({},{})", type.precision, type.scale);
    case Kind::kTimestampNtz: return "timestamp";
    case Kind::kArray:
    case Kind::kMap: return fmt::format("{}<{}>", KindName(type.kind), Join(parts, ","));
    case Kind::kStruct:
    case Kind::kChoice: return fmt::format("struct<{}>", Join(parts, ","));
    default: return std::string(KindName(type.kind));
  }
}

std::string SchemaTree(const Field& schema) {
  std::string tree = "root\n";
  AppendTree(schema, "", tree);
  return tree;
}

std::vector<std::string> ParseFieldPath(std::string_view path) {
  std::vector<std::string> names(1);
  bool quoted = false;
  for (size_t at = 0; at < path.size(); ++at) {
    const char c = path[at];
    if (quoted && path.substr(at).starts_with("``")) {
      names.back().push_back(path[++at]);
    } else if (c == '`') {
      quoted = !quoted;
    } else if (c == '.' && !quoted) {
      names.emplace_back();
    } else {
      names.back().push_back(c);
    }
  }
  if (quoted) throw BadInput("The field name {} has an unpaired backtick", Excerpt(path));
  if (names.size() > kMaxNesting)
    throw BadInput("The field name {} nests too deeply", Excerpt(path));
  return names;
}

Json FieldToJson(const Field& field) {
  Json json = {{"name", field.name}, {"kind", KindName(field.kind)}};
  if (field.kind == Kind::kDecimal) {
    json["precision"] = field.precision;
    json["scale"] = field.scale;
  }
  for (const Field& child : field.children) json["children"].push_back(FieldToJson(child));
  return json;
}

Field FieldFromJson(const Json& json) {
  Field field = MakeField(json.at("name"), ParseType(json.at("kind").get<std::string>()).kind);
  field.precision = json.value("precision", 0);
  field.scale = json.value("scale", 0);
  for (const Json& child : json.value("children", Json::array())) {
    field.children.push_back(FieldFromJson(child));
  }
  return field;
}

}  // namespace mastic
