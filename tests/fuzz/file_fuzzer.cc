// Reads its input as a file of the format MASTIC_FUZZ_FORMAT. The first byte chooses the options.

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "formats/reader.h"
#include "frame/json_printer.h"
#include "frame/type_names.h"

namespace mastic {
namespace {

class MemoryStore : public Store {
 public:
  explicit MemoryStore(std::string_view bytes) : bytes_(bytes) {}

  std::unique_ptr<InputObject> Open(const ObjectInfo& /*object*/) override {
    return std::make_unique<Input>(bytes_);
  }
  bool remote() const override { return false; }
  Listing List(const std::string& /*uri*/, bool /*recursive*/) override { std::abort(); }
  std::optional<ObjectInfo> Stat(const std::string& /*uri*/) override { std::abort(); }
  std::unique_ptr<StagedFile> Stage(const StagingArea& /*area*/,
                                    const std::string& /*uri*/) override {
    std::abort();
  }
  void Secure(const StagingArea& /*area*/, const std::vector<StagedReceipt>& /*files*/) override {}
  void Publish(const StagingArea& /*area*/, const std::vector<StagedReceipt>& /*files*/) override {}
  void Remove(const std::string& /*root*/, const std::vector<std::string>& /*uris*/) override {}
  void Discard(const StagingArea& /*area*/, const std::vector<std::string>& /*uris*/) override {}

 private:
  struct Input : InputObject {
    explicit Input(std::string_view all) : bytes(all) {}
    void ReadAt(int64_t offset, char* out, size_t size) override {
      if (bytes.copy(out, size, offset) != size) std::abort();
    }
    std::string_view bytes;
  };

  std::string_view bytes_;
};

/// Each bit of `choices` sets the option in its place.
Options OptionsFor(const std::string& format, uint8_t choices) {
  static const Json kChoices = Json::parse(R"({
    "csv": [{"withHeader": true}, {"multiLine": true}, {"escaper": "\\"}, {"skipFirst": true},
            {"separator": "|"}, {"quoteChar": -1}],
    "avro": [{"version": "1.8"}, {"version": "1.12"}],
    "json": [{"multiLine": true}, {"jsonPath": "$.a[*]"}, {"jsonPath": "$[*].a.*[0]"}],
    "xml": [{"excludeAttribute": true}, {"treatEmptyValuesAsNulls": true}, {"encoding": "latin1"},
            {"ignoreSurroundingSpaces": true}, {"attributePrefix": ""}]})");
  Options options;
  options.Set("rowTag", "row");
  for (const Json& choice : kChoices.at(format)) {
    if ((std::exchange(choices, choices >> 1) & 1) != 0) options.Merge(choice);
  }
  return options;
}

void ReadFile(const std::string& format, uint8_t choices, std::string_view bytes) {
  const Field columns = (choices & 0x40) != 0
                            ? ParseType("struct<a:int,b:decimal(5,2),c:timestamp,d:array<string>>")
                            : MakeSchema();
  MemoryStore store(bytes);
  const auto reading = MakeReadFormat(format, OptionsFor(format, choices), columns);
  const auto reader = reading->Open(store, {"file", std::ssize(bytes)});
  Projection projection;
  if ((choices & 0x80) != 0) projection = {.whole = false, .fields = {{"b", {}}}};
  TaskLog log;
  log.keep_bad_record = [](const BadRecord& /*record*/) {};
  // A few bytes may rightly stand for very many values, which are not worth the time.
  int batches = 0;
  const auto print = [&](const Batch& batch) {
    if (++batches > 100) throw BadInput("Enough");
    Buffer text;
    const JsonPrinter printer(batch.records);
    for (int64_t row = 0; row < std::min<int64_t>(batch.rows(), 100); ++row)
      printer.AppendJson(row, text);
  };
  for (const Split& split : reader->Splits())
    reader->Read(split, {projection, RangeSet::All(), false, log, print});
}

}  // namespace
}  // namespace mastic

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  try {
    mastic::ReadFile(mastic::Environment("MASTIC_FUZZ_FORMAT"), data[0],
                     {reinterpret_cast<const char*>(data) + 1, size - 1});
  } catch (const mastic::Error&) {  // NOLINT(bugprone-empty-catch): refusing is right.
  }
  return 0;
}
