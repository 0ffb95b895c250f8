#include "formats/avro/avro_schema.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "formats/row_file.h"
#include "frame/merge.h"

namespace mastic {
namespace {

Error BadSchema(std::string_view cause) {
  return DamagedFile("Avro", fmt::format("its schema {}", cause));
}

AvroType Plain(AvroType::Form form, Kind kind, int64_t size = -1) {
  return {.form = form, .decoded = MakeField("", kind), .size = size};
}

AvroType Nested(AvroType::Form form, Kind kind, std::vector<AvroType> children) {
  AvroType type = Plain(form, kind);
  if (form == AvroType::kMap) type.decoded.children.push_back(MakeField("key", Kind::kString));
  for (const AvroType& child : children) {
    type.decoded.children.push_back(child.decoded);
    type.has_union |= child.has_union;
    if (kind == Kind::kStruct) type.weight += child.weight;
  }
  type.has_union |= form == AvroType::kUnion;
  type.children = std::move(children);
  return type;
}

class SchemaParser {
 public:
  explicit SchemaParser(AvroVersion version) : version_(version) {}

  AvroType Parse(const Json& json, std::string name, const std::string& space, int depth) {
    if (depth > 2 * kMaxNesting)
      throw BadInput("The schema nests deeper than the limit of {} levels", kMaxNesting);
    // A named type may be used many times, so a short text can stand for a vast schema.
    if (++count_ > 4 * kMaxFields)
      throw BadInput("The schema has more than the limit of {} fields", kMaxFields);
    AvroType type = json.is_array()    ? ParseUnion(json, space, depth)
                    : json.is_string() ? ParseName(json, space, depth)
                                       : ParseObject(json, space, depth);
    type.decoded.name = std::move(name);
    return type;
  }

 private:
  struct Definition {
    const Json* json;
    std::string space;
    bool is_open = false;
  };

  AvroType ParseUnion(const Json& json, const std::string& space, int depth) {
    std::vector<AvroType> branches;
    for (const Json& branch : json) branches.push_back(Parse(branch, "", space, depth + 1));
    const auto null = std::ranges::find(branches, AvroType::kNull, &AvroType::form);
    if (branches.size() != 2 || null == branches.end())
      return Nested(AvroType::kUnion, Kind::kStruct, std::move(branches));
    const int64_t null_branch = null - branches.begin();
    AvroType& value = branches[1 - null_branch];
    AvroType type{AvroType::kOptional, value.decoded, -1,
                  null_branch,         value.weight,  value.has_union};
    type.children.push_back(std::move(value));
    return type;
  }

  AvroType ParseName(const std::string& name, const std::string& space, int depth) {
    static const std::map<std::string, AvroType> kPrimitives = {
        {"null", Plain(AvroType::kNull, Kind::kNull)},
        {"boolean", Plain(AvroType::kBoolean, Kind::kBoolean)},
        {"int", Plain(AvroType::kInt, Kind::kInt)},
        {"long", Plain(AvroType::kLong, Kind::kLong)},
        {"float", Plain(AvroType::kFixed, Kind::kFloat, 4)},
        {"double", Plain(AvroType::kFixed, Kind::kDouble, 8)},
        {"bytes", Plain(AvroType::kBytes, Kind::kBinary)},
        {"string", Plain(AvroType::kBytes, Kind::kString)}};
    if (kPrimitives.contains(name)) return kPrimitives.at(name);
    auto found = definitions_.find(space + "." + name);
    if (found == definitions_.end()) found = definitions_.find(name);
    if (found == definitions_.end()) throw BadSchema("uses the unknown type " + Excerpt(name));
    if (found->second.is_open)
      throw Unsupported("The Avro type {} holds itself, which is not supported", Excerpt(name));
    return ParseObject(*found->second.json, std::string(found->second.space), depth);
  }

  AvroType ParseObject(const Json& json, const std::string& space, int depth) {
    if (!json.at("type").is_string()) return Parse(json["type"], "", space, depth + 1);
    const std::string form = json["type"];
    if (form == "array")
      return Nested(AvroType::kArray, Kind::kArray,
                    {Parse(json.at("items"), "element", space, depth + 1)});
    if (form == "map")
      return Nested(AvroType::kMap, Kind::kMap,
                    {Parse(json.at("values"), "value", space, depth + 1)});
    if (!IsAmong(form, "record error enum fixed"))
      return WithLogicalType(ParseName(form, space, depth + 1), json);
    std::string name = json.at("name");
    const Json& given = json.contains("namespace") ? json["namespace"] : Json();
    const std::string outer = given.is_string() ? given.get<std::string>() : space;
    if (name.find('.') == std::string::npos && !outer.empty()) name = outer + "." + name;
    Definition& definition = definitions_[name] = {&json, space};
    if (form == "fixed") {
      const int64_t size = json.at("size");
      if (size < 0) throw BadSchema("has a negative size");
      return WithLogicalType(Plain(AvroType::kFixed, Kind::kBinary, size), json);
    }
    if (form == "enum") {
      AvroType type = Plain(AvroType::kEnum, Kind::kString);
      type.symbols = json.at("symbols");
      count_ += type.symbols.size() / 16;
      return type;
    }
    const size_t dot = name.rfind('.');
    definition.is_open = true;
    AvroType type = ParseRecord(json, dot == std::string::npos ? "" : name.substr(0, dot), depth);
    definition.is_open = false;
    return type;
  }

  AvroType ParseRecord(const Json& json, const std::string& space, int depth) {
    std::vector<AvroType> fields;
    std::set<std::string> names;
    for (const Json& field : json.at("fields")) {
      const std::string name = field.at("name");
      if (!names.insert(name).second) throw BadSchema("has two fields named " + Excerpt(name));
      fields.push_back(Parse(field.at("type"), name, space, depth + 1));
    }
    return Nested(AvroType::kRecord, Kind::kStruct, std::move(fields));
  }

  /// The specification has a logical type ignored where it does not fit.
  AvroType WithLogicalType(AvroType type, const Json& json) const {
    const std::string logical = json.value("logicalType", "");
    if (version_ == AvroVersion::k17) return type;
    if (logical == "date" && type.form == AvroType::kInt) type.decoded.kind = Kind::kDate;
    if (logical == "decimal" && type.decoded.kind == Kind::kBinary) {
      type.form = AvroType::kDecimal;
      const int64_t precision = json.value("precision", int64_t{0});
      const int64_t scale = json.value("scale", int64_t{0});
      if (precision < 1 || precision > kMaxDecimalDigits || scale < 0 || scale > precision)
        throw Unsupported("The type decimal({},{}) is not supported", precision, scale);
      type.decoded = {{"", Kind::kDecimal, static_cast<int>(precision), static_cast<int>(scale)}};
    }
    const bool is_local = logical.starts_with("local-");
    const std::string time = logical.substr(is_local ? 6 : 0);
    if (type.form == AvroType::kLong &&
        (version_ == AvroVersion::k18
             ? logical == "timestamp-millis"
             : IsAmong(time, "timestamp-millis timestamp-micros timestamp-nanos"))) {
      type.decoded.kind = is_local ? Kind::kTimestampNtz : Kind::kTimestamp;
      if (time.ends_with("millis")) type.form = AvroType::kMillis;
      if (time.ends_with("nanos")) type.form = AvroType::kNanos;
    }
    return type;
  }

  AvroVersion version_;
  std::map<std::string, Definition> definitions_;
  size_t count_ = 0;
};

Json OptionalType(const Field& type, int& records);

Json StoredType(const Field& type, int& records) {
  const auto logical = [](const char* stored, const char* name) {
    return Json{{"type", stored}, {"logicalType", name}};
  };
  switch (type.kind) {
    case Kind::kByte:
    case Kind::kShort: return "int";
    case Kind::kBinary: return "bytes";
    case Kind::kDate: return logical("int", "date");
    case Kind::kTimestamp: return logical("long", "timestamp-micros");
    case Kind::kTimestampNtz: return logical("long", "local-timestamp-micros");
    case Kind::kDecimal: {
      Json decimal = logical("bytes", "decimal");
      decimal.update({{"precision", type.precision}, {"scale", type.scale}});
      return decimal;
    }
    case Kind::kArray:
      return {{"type", "array"}, {"items", OptionalType(type.children[0], records)}};
    case Kind::kMap:
      if (type.children[0].kind != Kind::kString)
        throw BadInput("Avro cannot hold the map {}, whose keys are not strings", type.name);
      return {{"type", "map"}, {"values", OptionalType(type.children[1], records)}};
    case Kind::kStruct:
    case Kind::kChoice: break;
    default:
      if (IsInterval(type.kind)) throw BadInput("Avro cannot hold the interval {}", type.name);
      return KindName(type.kind);
  }
  Json record = {
      {"type", "record"}, {"name", fmt::format("record{}", records++)}, {"fields", Json::array()}};
  for (const Field& field : type.children) {
    const auto is_plain = [](char c) { return IsLetter(c) || IsDigit(c) || c == '_'; };
    if (field.name.empty() || IsDigit(field.name[0]) || !std::ranges::all_of(field.name, is_plain))
      throw BadInput("Avro cannot hold the name {}", Excerpt(field.name))
          .Hint("Rename the field to letters, digits and underscores.");
    record["fields"].push_back(
        {{"name", field.name}, {"type", OptionalType(field, records)}, {"default", nullptr}});
  }
  return record;
}

Json OptionalType(const Field& type, int& records) {
  return type.kind == Kind::kNull ? Json("null") : Json::array({"null", StoredType(type, records)});
}

}  // namespace

AvroVersion AvroVersionOf(const Options& options, AvroVersion otherwise) {
  const std::string version = options.Text("version");
  if (version.empty()) return otherwise;
  if (version == "1.7") return AvroVersion::k17;
  if (version == "1.8") return AvroVersion::k18;
  if (IsAmong(version, "1.9 1.10 1.11 1.12")) return AvroVersion::kLatest;
  throw BadInput("{} is not a version of Avro", Excerpt(version)).Hint("Give 1.7, 1.8 or 1.12.");
}

AvroType ParseAvroSchema(std::string_view text, AvroVersion version) try {
  const Json json = Json::parse(text);
  AvroType type = SchemaParser(version).Parse(json, "", "", 0);
  const AvroType& value = type.form == AvroType::kOptional ? type.children[0] : type;
  if (value.form != AvroType::kRecord)
    throw Unsupported("Avro files of other values than records are not supported");
  return type;
} catch (const Json::exception&) {
  throw BadSchema("is malformed");
}

std::string PrintAvroSchema(const Field& schema) {
  int records = 0;
  return StoredType(schema, records).dump();
}

}  // namespace mastic
