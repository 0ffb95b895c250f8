#include "formats/json/json_parser.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <array>
#include <limits>

#include "base/text.h"
#include "formats/json/json_node.h"
#include "formats/json/json_tokens.h"
#include "frame/merge.h"
#include "frame/value_parser.h"

namespace mastic {
namespace {

/// Where a value goes when nothing needs it: nowhere.
struct Skip {};

class JsonParser : public RecordParser {
 public:
  JsonParser(JsonShape shape, const Projection& projection)
      : shape_(shape), projection_(projection) {}

  const char* Parse(const TextSpan& text, std::vector<const char*>& starts) override {
    // Records whose keys are data, such as IDs, would otherwise grow the tree and the batch
    // unendingly.
    constexpr int64_t kManyNodes = kMaxFields / 4;
    constexpr int64_t kMostCells = int64_t{1} << 21;
    if (!root_ || (node_count_ > kManyNodes && starts.empty())) {
      node_count_ = 0;
      root_ = std::make_unique<JsonNode>("", &projection_, node_count_);
    }
    const char* at = text.begin;
    for (int64_t row = std::ssize(starts);; ++row) {
      at = SkipSeparators(at);
      if (at >= text.stop || row * node_count_ > kMostCells || node_count_ > kManyNodes) return at;
      starts.push_back(at);
      if (*at != '{') FailAt(at, "a record that starts with {");
      at = ReadObject(at, *root_, row, 1);
    }
  }

  Column Finish(int64_t rows) override { return root_->Finish(rows); }
  const char* SkipWholeValue(const char* at) { return SkipValue(at, 0); }

 private:
  const char* SkipSeparators(const char* at) const {
    if (at[0] == '\n' && at[1] == '{') return at + 1;
    while (*at == '\n' || *at == ' ' || *at == '\r' || *at == '\t' || *at == ',' ||
           (shape_.in_array && (*at == '[' || *at == ']'))) {
      ++at;
    }
    return at;
  }

  [[gnu::always_inline]] const char* SkipBlanks(const char* at) const {
    if (static_cast<unsigned char>(*at) > ' ') [[likely]]
      return at;
    if (*at == ' ' && static_cast<unsigned char>(at[1]) > ' ') return at + 1;
    return SkipManyBlanks(at);
  }

  [[gnu::noinline]] const char* SkipManyBlanks(const char* at) const {
    for (; *at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'; ++at) {
      if (at[0] == '\n' && at[1] == '{' && !shape_.multi_line) {
        throw Malformed{at,
                        "The JSON record is not closed before the next one starts. If records span "
                        "lines, set the format option multiLine"};
      }
    }
    return at;
  }

  static void CheckDepth(int depth) {
    if (depth > kMaxNesting) [[unlikely]] {
      throw Malformed{
          nullptr, fmt::format("The record nests deeper than the limit of {} levels", kMaxNesting)};
    }
  }

  /// Calls `read_item` for each item up to `close`, and returns what follows that.
  template <char kClose, typename ReadItem>
  [[gnu::always_inline]] const char* ReadItems(const char* at, int depth, ReadItem read_item) {
    CheckDepth(depth);
    at = SkipBlanks(at + 1);
    if (*at == kClose) return at + 1;
    while (true) {
      at = read_item(at);
      if (*at != ',') {
        at = SkipBlanks(at);
        if (*at == kClose) return at + 1;
        if (*at != ',') FailAt(at, kClose == '}' ? "a comma or }" : "a comma or ]");
      }
      at = SkipBlanks(at + 1);
    }
  }

  /// Reads a key and its colon.
  std::string_view ReadKey(const char*& at) {
    if (*at != '"') FailAt(at, "a key in double quotes");
    const std::string_view key = ReadString(at, scratch_);
    at = SkipBlanks(at);
    if (*at != ':') FailAt(at, "a colon");
    ++at;
    return key;
  }

  /// Finds the member whose key is at `at`, after `guess` proved wrong. Mostly keys were left out.
  [[gnu::noinline]] JsonNode* FindMember(const char*& at, JsonNode& node, JsonNode*& guess) {
    JsonNode* later = guess;
    for (int tries = 0; tries < 4 && later != nullptr && (later = later->next_member) != nullptr;
         ++tries) {
      if (const size_t size = later->MatchKey(at); size > 0) {
        at += size;
        return later;
      }
    }
    return guess = &node.Member(ReadKey(at));
  }

  const char* ReadObject(const char* start, JsonNode& node, int64_t row, int depth) {
    node.Builder(Kind::kStruct).Mark(row);
    JsonNode** guess = &node.first_member;
    return ReadItems<'}'>(start, depth, [&](const char* at) __attribute__((always_inline)) {
      JsonNode* member = *guess;
      const size_t key_size = member != nullptr ? member->MatchKey(at) : 0;
      if (key_size > 0) [[likely]] {
        at += key_size;
      } else {
        const char* after = at;
        member = FindMember(after, node, *guess);
        at = after;
      }
      guess = &member->next_member;
      if (!member->kept()) return SkipValue(SkipBlanks(at), depth);
      if (member->last_row == row) [[unlikely]] {
        throw Malformed{nullptr, fmt::format("The key {} appears twice in one object",
                                             Excerpt(member->name()))};
      }
      member->last_row = row;
      return ReadValue(SkipBlanks(at), *member, row, depth);
    });
  }

  const char* ReadArray(const char* start, JsonNode& node, int64_t row, int depth) {
    JsonNode& element = node.Element();
    int64_t count = node.element_count;
    const char* end =
        ReadItems<']'>(start, depth, [&](const char* at) __attribute__((always_inline)) {
          return ReadValue(at, element, count++, depth);
        });
    node.Builder(Kind::kArray).SetLength(row, count - node.element_count);
    node.element_count = count;
    return end;
  }

  [[gnu::noinline]] const char* SkipValue(const char* start, int depth) {
    Skip nowhere;
    if (*start == '{') {
      return ReadItems<'}'>(start, depth + 1, [&](const char* at) {
        ReadKey(at);
        return SkipValue(SkipBlanks(at), depth + 1);
      });
    }
    if (*start == '[')
      return ReadItems<']'>(start, depth + 1,
                            [&](const char* at) { return SkipValue(at, depth + 1); });
    if (*start != '"') return ReadUnquoted(start, nowhere, 0);
    ReadString(start, scratch_);
    return start;
  }

  [[gnu::always_inline]] const char* ReadValue(const char* at, JsonNode& node, int64_t row,
                                               int depth) {
    if (*at == '"') {
      const std::string_view text = ReadString(at, scratch_);
      node.Builder(Kind::kString).SetBytes(row, text);
      return at;
    }
    if (*at == '{') return ReadObject(at, node, row, depth + 1);
    if (*at == '[') return ReadArray(at, node, row, depth + 1);
    return ReadUnquoted(at, node, row);
  }

  template <typename T>
  static void Set(JsonNode& node, Kind kind, int64_t row, T value) {
    node.Builder(kind).Set(row, value);
  }
  template <typename T>
  static void Set(Skip& /*node*/, Kind /*kind*/, int64_t /*row*/, T /*value*/) {}

  template <typename Target>
  [[gnu::always_inline]] static const char* ReadUnquoted(const char* at, Target& target,
                                                         int64_t row) {
    if (*at <= '9') return ReadNumber(at, target, row);
    // One test for both, since which of them comes is often random.
    const auto word = Load<uint32_t>(at);
    const auto truth = static_cast<int>(word == Load<uint32_t>("true"));
    const auto falsity =
        static_cast<int>(word == Load<uint32_t>("fals")) & static_cast<int>(at[4] == 'e');
    if ((truth | falsity) != 0) {
      Set(target, Kind::kBoolean, row, static_cast<uint8_t>(truth));
      return at + 5 - truth;
    }
    if (word != Load<uint32_t>("null")) return ReadNonFinite(at, target, row);
    if constexpr (std::is_same_v<Target, JsonNode>) target.SetNull(row);
    return at + 4;
  }

  /// Python and Java write these, though JSON has no such numbers.
  template <typename Target>
  [[gnu::noinline]] static const char* ReadNonFinite(const char* at, Target& target, int64_t row) {
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (std::string_view(at, word.size()) != word) continue;
      Set(target, Kind::kDouble, row, ParseDouble(word).value_or(0));
      return at + word.size();
    }
    FailAt(at, "a value");
  }

  template <typename Target>
  [[gnu::always_inline]] static const char* ReadNumber(const char* start, Target& target,
                                                       int64_t row) {
    const bool negative = *start == '-';
    const char* digits = start + (negative ? 1 : 0);
    uint64_t value = 0;
    const char* at = ReadDigits(digits, value);
    if (at == digits) [[unlikely]]
      return ReadNonFinite(start, target, row);
    if (*digits == '0' && at - digits > 1) [[unlikely]]
      FailAt(start, "a number without leading zeros");
    if (*at == '.') {
      const char* fraction = at + 1;
      at = ReadDigits(fraction, value);
      if (at == fraction) [[unlikely]]
        FailAt(at, "a digit");
      if (at - digits > 16 || (*at | 0x20) == 'e') return ReadDouble(start, target, row);
      Set(target, Kind::kDouble, row, ExactDouble(negative, value, at - fraction));
      return at;
    }
    if ((*at | 0x20) == 'e') [[unlikely]]
      return ReadDouble(start, target, row);
    if constexpr (std::is_same_v<Target, JsonNode>) {
      if (at - digits > 19 ||
          value > uint64_t{std::numeric_limits<int64_t>::max()} + uint64_t{negative}) [[unlikely]] {
        return ReadHugeInteger(start, at, target, row);
      }
      SetInteger(target, row, static_cast<int64_t>(negative ? 0 - value : value));
    }
    return at;
  }

  [[gnu::always_inline]] static void SetInteger(JsonNode& node, int64_t row, int64_t value) {
    if (node.numbers_as() == Kind::kDouble) {
      Set(node, Kind::kDouble, row, static_cast<double>(value));
    } else if (node.numbers_as() == Kind::kLong || value != static_cast<int32_t>(value)) {
      Set(node, Kind::kLong, row, value);
    } else {
      Set(node, Kind::kInt, row, static_cast<int32_t>(value));
    }
  }

  /// Past 64 bits an integer is a decimal, and past a decimal's digits a double.
  [[gnu::noinline]] static const char* ReadHugeInteger(const char* start, const char* end,
                                                       JsonNode& node, int64_t row) {
    if (end - start - (*start == '-' ? 1 : 0) > kMaxDecimalDigits)
      return ReadDouble(start, node, row);
    Set(node, Kind::kDecimal, row,
        ParseDecimal({start, end}, 0, Rounding::kTowardZero).value_or(0));
    return end;
  }

  template <typename Target>
  [[gnu::noinline]] static const char* ReadDouble(const char* start, Target& target, int64_t row) {
    const char* end = ScanTo(start, [](ByteVector bytes) {
      return (bytes <= ' ') | (bytes == ',') | (bytes == '}') | (bytes == ']');
    });
    double value = 0;
    const char* parsed = fast_float::from_chars(start, end, value).ptr;
    if (parsed != end) FailAt(parsed, "a number");
    Set(target, Kind::kDouble, row, value);
    return end;
  }

  JsonShape shape_;
  const Projection& projection_;
  int64_t node_count_ = 0;
  std::unique_ptr<JsonNode> root_;
  Buffer scratch_;
};

}  // namespace

std::unique_ptr<RecordParser> MakeJsonParser(JsonShape shape, const Projection& projection) {
  return std::make_unique<JsonParser>(shape, projection);
}

const char* SkipJsonValue(const char* at) {
  static const Projection kUnused;
  return JsonParser({.multi_line = true}, kUnused).SkipWholeValue(at);
}

}  // namespace mastic
