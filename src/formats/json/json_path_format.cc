// JSON whose records lie inside larger documents, which are walked without being held.

#include "base/error.h"
#include "base/text.h"
#include "base/utf8.h"
#include "formats/json/json.h"
#include "formats/json/json_parser.h"
#include "formats/json/json_path.h"
#include "formats/json/json_tokens.h"

namespace mastic {
namespace {

using Steps = std::vector<JsonPathStep>;

constexpr std::string_view kBlanks = " \t\r\n";

/// Its place is whether the path's last key was ever met, and then for each open container the
/// number of its next element, or kInObject.
class PathParser : public RecordParser {
 public:
  PathParser(const std::string& path, const Steps& steps, const Projection& projection)
      : path_(path), steps_(steps), records_(MakeJsonParser({.multi_line = true}, projection)) {
    decodes = true;
  }

  const char* Parse(const TextSpan& text, std::vector<const char*>& starts) override {
    if (place.empty()) place.push_back(0);
    for (const char* at = text.begin;;) {
      at = SkipAmong(at, " \t\r\n,");
      if (at >= text.stop) return at;
      starts.push_back(at);
      const char* value = at;
      const std::optional<bool> is_wanted = Enter(value, text);
      if (is_wanted == true && depth() >= steps_.size() && *value == '{') {
        starts.pop_back();
        const size_t count = starts.size();
        const char* next = ParseRecord(at, value, text, starts);
        if (starts.size() == count) return at;
        at = next;
        CountElement();
        continue;
      }
      at = is_wanted ? PassValue(value, *is_wanted, text) : value;
      starts.pop_back();
    }
  }

  Column Finish(int64_t rows) override { return records_->Finish(rows); }

  void CheckEnd(Tally& /*tally*/) const override {
    if (depth() > 0) throw BadInput("The JSON is never closed, so the file seems to be cut short");
    if (place[0] == kMissed)
      throw BadInput("The jsonPath {} matches nothing in the file", path_)
          .Hint("Check its spelling and case, or leave the file out with exclusions.");
  }

 private:
  static constexpr int64_t kInObject = -1;
  static constexpr int64_t kMissed = 1;
  static constexpr int64_t kMet = 2;

  static const char* SkipAmong(const char* at, std::string_view bytes) {
    while (bytes.find(*at) != std::string_view::npos) ++at;
    return at;
  }
  size_t depth() const { return place.size() - 1; }
  void CountElement() {
    if (depth() > 0 && place.back() != kInObject) ++place.back();
  }

  /// Moves on to the next value, and says whether the path leads there; nothing if a container
  /// ended instead.
  std::optional<bool> Enter(const char*& at, const TextSpan& text) {
    if (depth() == 0) {
      place[0] = std::max(place[0], kMissed);
      return true;
    }
    const bool in_object = place.back() == kInObject;
    if (*at == (in_object ? '}' : ']')) {
      ++at;
      place.pop_back();
      CountElement();
      return std::nullopt;
    }
    // An array at the end of the path is unpacked.
    if (depth() > steps_.size()) return true;
    const JsonPathStep& step = steps_[depth() - 1];
    if (!in_object) return step.index == JsonPathStep::kEvery || step.index == place.back();
    if (*at != '"') FailAt(at, "a key in double quotes");
    const bool leads = ReadString(at, scratch_) == step.key || step.index == JsonPathStep::kEvery;
    at = SkipAmong(at, kBlanks);
    if (*at != ':') FailAt(at, "a colon");
    at = SkipAmong(at + 1, kBlanks);
    if (at >= text.end) FailAt(at, "a value");
    return leads;
  }

  /// A record's place is where its key is, since only from there can the walk go on.
  const char* ParseRecord(const char* start, const char* value, const TextSpan& text,
                          std::vector<const char*>& starts) {
    place[0] = kMet;
    const size_t count = starts.size();
    const auto move_start = [&] {
      if (starts.size() > count) starts.back() = start;
    };
    try {
      const char* next = records_->Parse({value, value + 1, text.end, text.at_end_of_file}, starts);
      if (!IsUtf8({value, std::min(next, text.end)}))
        throw Malformed{nullptr, std::string(kNotUtf8)};
      move_start();
      return next;
    } catch (const Malformed&) {
      move_start();
      throw;
    }
  }

  /// Opens the value if the path goes on inside it, and else skips it.
  const char* PassValue(const char* at, bool is_wanted, const TextSpan& text) {
    const auto rest = std::span(steps_).subspan(std::min(depth(), steps_.size()));
    if (is_wanted && std::ranges::count(rest, JsonPathStep::kKey, &JsonPathStep::index) == 0)
      place[0] = kMet;
    const int64_t next = rest.empty() ? 0 : rest[0].index;
    if (is_wanted && depth() <= steps_.size() &&
        ((*at == '[' && next != JsonPathStep::kKey) || (*at == '{' && next < 0))) {
      place.push_back(*at == '{' ? kInObject : 0);
      return at + 1;
    }
    const char* end = SkipJsonValue(at);
    if (end >= text.end && !text.at_end_of_file) throw Malformed{end, "The value has no end"};
    if (is_wanted && rest.empty() && *at != 'n')
      throw Malformed{nullptr,
                      fmt::format("The jsonPath {} leads to a value that is not an object", path_)};
    CountElement();
    return end;
  }

  const std::string& path_;
  const Steps& steps_;
  std::unique_ptr<RecordParser> records_;
  Buffer scratch_;
};

class PathFormat : public TextFormat {
 public:
  PathFormat(std::string path, Steps steps) : path_(std::move(path)), steps_(std::move(steps)) {}

  bool splittable() const override { return false; }
  bool StartsRecord(char /*first*/) const override { return false; }
  /// After a fault the depth is not known, so the rest of the file is the bad record.
  bool ResumesAt(char /*first*/) const override { return false; }

  /// Each step has a bracket that closes after the last record.
  size_t ContentSize(std::string_view ending) const override {
    size_t size = SizeWithout(ending, kBlanks);
    for (size_t i = 0; i < steps_.size() && size > 0 && IsCloser(ending[size - 1]); ++i)
      size = SizeWithout(ending.substr(0, size - 1), kBlanks);
    return size;
  }

  std::unique_ptr<TextLayout> ReadLayout(const TextSpan& /*head*/) const override {
    return std::make_unique<Layout>(*this);
  }

 private:
  static bool IsCloser(char c) { return c == '}' || c == ']'; }

  class Layout : public TextLayout {
   public:
    explicit Layout(const PathFormat& format) : format_(format) {}
    std::unique_ptr<RecordParser> MakeParser(const Projection& projection) const override {
      return std::make_unique<PathParser>(format_.path_, format_.steps_, projection);
    }
    bool EndsRecord(char last, char /*next*/) const override {
      return IsCloser(last) || last == '[';
    }

   private:
    const PathFormat& format_;
  };

  std::string path_;
  Steps steps_;
};

}  // namespace

std::shared_ptr<ReadFormat> MakeJsonPathFormat(const std::string& path) {
  std::optional<Steps> steps = ParseJsonPath(ReplaceAll(ReplaceAll(path, ".*", "[*]"), ".[", "["));
  if (!steps || steps->size() > kMaxNesting)
    throw Unsupported("The jsonPath {} is not supported", Excerpt(path))
        .Hint("It may have .key, ['key'], [0] and [*].");
  return std::make_shared<PathFormat>(path, std::move(*steps));
}

}  // namespace mastic
