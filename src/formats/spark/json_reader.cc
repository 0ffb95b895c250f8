// spark.read.json.

#include "base/error.h"
#include "formats/spark/json_values.h"
#include "formats/spark/spark_records.h"

namespace mastic {
namespace {

struct JsonSettings {
  explicit JsonSettings(const Options& options)
      : multi_line(options.Flag("multiLine")),
        cursor(MakeJsonCursor(options, multi_line)),
        times(options),
        rule(options),
        finder(options) {
    if (!IsAmong(Lower(options.Text("encoding", "utf-8")), "utf-8 utf8"))
      throw Unsupported("JSON is supported in UTF-8 only");
  }

  bool multi_line;
  JsonCursor cursor;
  TimeFormats times;
  MalformedRule rule;
  JsonTypeFinder finder;
};

/// Finds the records of a file. Each line holds an object or an array of them; with multiLine the
/// whole file does, and an array's elements are then taken one at a time.
class JsonRecords {
 public:
  JsonRecords(const JsonSettings& settings, bool in_array)
      : json_(settings.cursor), multi_line_(settings.multi_line), in_array_(in_array) {}

  /// Calls `on_object` at each object, then `on_record` with the text that held them, a fault or
  /// "", and whether that fault makes the objects void.
  template <typename OnObject, typename OnRecord>
  const char* Parse(const TextSpan& text, std::vector<const char*>& starts, OnObject on_object,
                    OnRecord on_record) {
    const char* at = text.begin;
    while (true) {
      while (at < text.end &&
             (static_cast<unsigned char>(*at) <= ' ' || (in_array_ && (*at == ',' || *at == ']'))))
        ++at;
      if (at >= text.stop) return at;
      const size_t rows_before = starts.size();
      std::string fault;
      bool is_void = false;
      const char* end = nullptr;
      try {
        ReadObjects(at, starts, on_object);
        end = json_.at();
      } catch (Malformed& thrown) {
        starts.resize(rows_before);
        starts.push_back(at);
        if (in_array_) throw;
        fault = std::move(thrown.cause);
        is_void = true;
      }
      if (is_void || (!in_array_ && (*end != '\n' || multi_line_ || end >= text.end))) {
        const bool has_rest = !is_void && json_.Peek() != (multi_line_ ? '\0' : '\n');
        end = multi_line_ ? text.end : ScanTo(at, [](ByteVector bytes) { return bytes == '\n'; });
        if (end >= text.end && !text.at_end_of_file) starts.push_back(at);
        RequireEnd(end, text);
        if (has_rest) fault = "More follows the first JSON value, and Spark does not read it";
      }
      on_record(std::string_view(at, end - (end[-1] == '\r' ? 1 : 0)), std::move(fault), is_void);
      at = end;
    }
  }

 private:
  template <typename OnObject>
  void ReadObjects(const char* at, std::vector<const char*>& starts, OnObject on_object) {
    const auto object = [&] {
      if (json_.Peek() != '{') FailAt(json_.at(), "a record that starts with {");
      starts.push_back(json_.at());
      on_object(json_);
    };
    json_.Start(at);
    json_.Peek() == '[' && !in_array_ ? json_.ForEachItem(object) : object();
  }

  JsonCursor json_;
  bool multi_line_;
  bool in_array_;
};

class SparkJsonParser : public SparkParser {
 public:
  SparkJsonParser(const JsonSettings& settings, bool in_array, const Field& schema,
                  const Projection& projection)
      : SparkParser(schema, projection, settings.rule),
        source_(settings, in_array),
        values_(TypeOf(records_), settings.times) {}

  const char* Parse(const TextSpan& text, std::vector<const char*>& starts) override {
    return source_.Parse(
        text, starts, [&](JsonCursor& json) { values_.Read(json, records_); },
        [&](std::string_view record, std::string fault, bool is_void) {
          if (is_void) {
            records_.Truncate(std::ssize(starts) - 1);
            ++records_.length;
            for (Column& column : records_.children) column.PushNulls(1);
          } else if (!fault.empty()) {
            salvaged.push_back({record, std::exchange(fault, "")});
          }
          if (!values_.misfit.empty() && !is_void) fault = values_.misfit;
          values_.misfit.clear();
          EndRecord(record, std::move(fault), starts);
        });
  }

 private:
  JsonRecords source_;
  JsonValueReader values_;
};

class JsonTypeParser : public RecordParser {
 public:
  JsonTypeParser(const JsonSettings& settings, bool in_array, FoundTypes& found)
      : settings_(settings), source_(settings, in_array), found_(found) {}

  /// A record that proves malformed must leave no types behind, so once there is one, the text is
  /// gone through again with each record kept apart until it has ended.
  const char* Parse(const TextSpan& text, std::vector<const char*>& starts) override {
    for (const bool apart : {false, true}) {
      starts.clear();
      Field schema = MakeSchema();
      Field of_record = MakeSchema();
      bool met_void = false;
      const char* end = source_.Parse(
          text, starts,
          [&](JsonCursor& json) { settings_.finder.Add(json, apart ? of_record : schema); },
          [&](std::string_view /*record*/, const std::string& fault, bool is_void) {
            met_void |= is_void;
            if (is_void && settings_.rule.mode == MalformedRule::kFail)
              throw Malformed{nullptr, fault};
            if (!apart) return;
            if (is_void) of_record = MakeSchema();
            if (is_void && settings_.rule.mode == MalformedRule::kPermissive)
              of_record.children = {MakeField(settings_.rule.column, Kind::kString)};
            schema = WiderInferredType(std::move(schema), std::exchange(of_record, MakeSchema()));
          });
      if (met_void && !apart) continue;
      found_.Add(schema);
      return end;
    }
    return text.begin;
  }

  Column Finish(int64_t rows) override {
    Column records = MakeColumn(MakeSchema());
    records.length = rows;
    return records;
  }

 private:
  const JsonSettings& settings_;
  JsonRecords source_;
  FoundTypes& found_;
};

/// `make_parser` is told whether the file is one array.
template <typename MakeParser>
std::shared_ptr<ReadFormat> JsonFormat(bool multi_line, const MakeParser& make_parser) {
  return MakeLineFormat(!multi_line, [=](const TextSpan& head) {
    const std::string_view text = Trim({head.begin, head.end});
    const bool in_array = multi_line && text.starts_with('[');
    auto layout =
        MakeLayout([=](const Projection& projection) { return make_parser(in_array, projection); });
    if (in_array) layout->header_bytes = text.data() + 1 - head.begin;
    return layout;
  });
}

class JsonSchemaFinder : public SchemaFinder {
 public:
  explicit JsonSchemaFinder(const Options& options) : settings_(options) {}

  bool NeedsRows(const Field& /*declared*/) override { return true; }
  std::shared_ptr<ReadFormat> format() override {
    return JsonFormat(settings_.multi_line,
                      [this](bool in_array, const Projection& /*projection*/) {
                        return std::make_unique<JsonTypeParser>(settings_, in_array, found_);
                      });
  }
  Field schema() const override { return settings_.finder.Settled(found_.schema()); }

 private:
  JsonSettings settings_;
  FoundTypes found_;
};

}  // namespace

std::shared_ptr<ReadFormat> MakeSparkJsonFormat(const Options& options, const Field& schema) {
  const auto settings = std::make_shared<const JsonSettings>(options);
  return JsonFormat(
      settings->multi_line, [settings, schema](bool in_array, const Projection& projection) {
        return std::make_unique<SparkJsonParser>(*settings, in_array, schema, projection);
      });
}

std::unique_ptr<SchemaFinder> MakeJsonSchemaFinder(const Options& options) {
  return std::make_unique<JsonSchemaFinder>(options);
}

}  // namespace mastic
