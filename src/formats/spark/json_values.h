#pragma once

#include <string>
#include <unordered_map>

#include "formats/spark/json_cursor.h"
#include "formats/spark/spark_values.h"

namespace mastic {

/// A cursor with Spark's options for JSON, of which those that we lack are refused.
JsonCursor MakeJsonCursor(const Options& options, bool spans_lines);

/// Reads JSON values into a column of a given type, by Spark's rules. One thread at a time.
class JsonValueReader {
 public:
  /// `times` must outlive the reader.
  JsonValueReader(const Field& type, const TimeFormats& times);

  /// Appends the next value to a column of the type. What does not fit becomes null, and sets
  /// `misfit`. After Malformed is thrown, the column must be truncated.
  void Read(JsonCursor& json, Column& to);

  /// What did not fit first; for the caller to clear.
  std::string misfit;
  /// Whether other values that are read as strings are printed anew, as from_json does.
  bool reprints = false;

 private:
  struct Node {
    /// The field's name in quotes, and a colon.
    std::string key;
    std::vector<Node> children;
    std::unordered_map<std::string, size_t> places;
  };

  static Node MakeNode(const Field& type);
  /// False if the value as a whole does not fit, and so was appended as null.
  bool Read(JsonCursor& json, const Node& node, Column& to);
  bool PushText(std::string_view text, Column& to) const;
  void ReadStruct(JsonCursor& json, const Node& node, Column& to);
  bool ReadList(JsonCursor& json, const Node& node, Column& to);

  Node root_;
  const TimeFormats& times_;
};

/// Finds the type that Spark infers for JSON values.
class JsonTypeFinder {
 public:
  explicit JsonTypeFinder(const Options& options);

  /// Widens `type`, which starts as null, by the next value.
  void Add(JsonCursor& json, Field& type) const;
  /// With string for what was only ever null, and without structs that have no fields.
  Field Settled(Field type) const;

 private:
  Field TypeOf(const JsonCursor::Word& word) const;
  /// Nothing if the type is left out altogether.
  std::optional<Field> Canonical(Field type) const;

  TimeFormats times_;
  bool primitives_as_string_;
  bool prefers_decimal_;
  bool infers_timestamps_;
  bool drops_null_fields_;
};

}  // namespace mastic
