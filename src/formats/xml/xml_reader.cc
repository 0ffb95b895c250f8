// Finds the elements that are records, so that only one at a time is held as a tree.

#include "base/byte_scan.h"
#include "base/error.h"
#include "base/text.h"
#include "formats/text/text_format.h"
#include "formats/xml/xml_records.h"

namespace mastic {
namespace {

/// A tag, a comment or the like.
struct Markup {
  enum Form { kOpen, kClose, kEmpty, kOther };
  Form form = kOther;
  std::string_view name;
  const char* end = nullptr;
};

[[noreturn]] void FailUnclosed(const TextSpan& text) {
  throw Malformed{text.end, "The XML element is never closed, so the file seems to be cut short"};
}

const char* After(std::string_view mark, const char* at, const TextSpan& text) {
  const size_t found = std::string_view(at, text.end).find(mark);
  if (found == std::string_view::npos) FailUnclosed(text);
  return at + found + mark.size();
}

const char* NextMarkup(const char* at, const TextSpan& text) {
  const void* found = std::memchr(at, '<', text.end - at);
  return found == nullptr ? text.end : static_cast<const char*>(found);
}

Markup ReadMarkup(const char* at, const TextSpan& text) {
  const std::string_view rest(at, text.end);
  if (rest.size() < 2) FailUnclosed(text);
  if (at[1] == '?') return {.end = After("?>", at, text)};
  if (at[1] == '!') {
    if (rest.starts_with("<!--")) return {.end = After("-->", at, text)};
    if (rest.starts_with("<![CDATA[")) return {.end = After("]]>", at, text)};
    if (rest.starts_with("<!ENTITY"))
      throw Malformed{nullptr, "Entities that a document declares are not supported"};
    // A document type may hold further declarations, which then come one by one.
    const size_t stop = rest.find_first_of("[>");
    if (stop == std::string_view::npos) FailUnclosed(text);
    return {.end = at + stop + 1};
  }
  const char* name = at + (at[1] == '/' ? 2 : 1);
  const char* end = ScanTo(
      name, [](ByteVector bytes) { return (bytes <= ' ') | (bytes == '>') | (bytes == '/'); });
  Markup tag{.name = {name, end}};
  while (end < text.end && *end != '>')
    end = *end == '"' || *end == '\'' ? After({end, 1}, end + 1, text) : end + 1;
  if (end >= text.end) FailUnclosed(text);
  tag.form = at[1] == '/' ? Markup::kClose : end[-1] == '/' ? Markup::kEmpty : Markup::kOpen;
  tag.end = end + 1;
  return tag;
}

/// Its place is how many elements are open around the records, and what it has met.
class XmlParser : public RecordParser {
 public:
  XmlParser(const XmlSettings& settings, const Projection& projection)
      : row_tag_(settings.names.row_tag), records_(settings, projection) {
    decodes = true;
  }

  const char* Parse(const TextSpan& text, std::vector<const char*>& starts) override {
    constexpr int64_t kMostCells = int64_t{1} << 21;
    place.resize(kPlaces);
    for (const char* at = text.begin;;) {
      const char* next = std::min(NextMarkup(at, text), std::max(at, text.stop));
      if (place[kRecords] + place[kOthers] == 0 && !Trim({at, next}).empty()) place[kStrayText] = 1;
      at = next;
      if (at >= text.stop || std::ssize(starts) * records_.node_count() > kMostCells) return at;
      starts.push_back(at);
      const Markup markup = ReadMarkup(at, text);
      if (markup.name != row_tag_ || markup.form == Markup::kClose) {
        PassOver(markup);
        starts.pop_back();
        at = markup.end;
        continue;
      }
      const char* end = EndOfRecord(markup, text);
      try {
        records_.Add({at, end}, std::ssize(starts) - 1);
      } catch (Malformed& fault) {
        fault.record_end = end;
        throw;
      }
      place[kRecords] = 1;
      at = end;
    }
  }

  Column Finish(int64_t rows) override { return records_.Finish(rows); }

  void CheckEnd(Tally& tally) const override {
    if (place[kDepth] > 0)
      throw BadInput("The root element is never closed, so the file seems to be cut short");
    if (place[kRecords] > 0) return;
    if (place[kStrayText] > 0 && place[kOthers] == 0) throw BadInput("The file is not XML");
    if (place[kNearMisses] > 0)
      throw BadInput("No element is named {}, but some differ only by case or prefix", row_tag_)
          .Hint("Spell rowTag as the file does.");
    if (place[kOthers] > 1)
      tally.Add(fmt::format("XML files that have elements, but none named {}", row_tag_), 1);
  }

 private:
  enum Place { kDepth, kRecords, kOthers, kNearMisses, kStrayText, kPlaces };

  void PassOver(const Markup& markup) {
    if (markup.form == Markup::kClose) --place[kDepth];
    if (markup.form == Markup::kOpen) ++place[kDepth];
    if (markup.form != Markup::kOpen && markup.form != Markup::kEmpty) return;
    ++place[kOthers];
    if (EqualsIgnoringCase(markup.name.substr(markup.name.find(':') + 1), row_tag_))
      ++place[kNearMisses];
  }

  const char* EndOfRecord(Markup markup, const TextSpan& text) const {
    for (int depth = markup.form == Markup::kOpen ? 1 : 0; depth > 0;) {
      markup = ReadMarkup(NextMarkup(markup.end, text), text);
      if (markup.name == row_tag_ && markup.form != Markup::kEmpty)
        depth += markup.form == Markup::kOpen ? 1 : -1;
    }
    return markup.end;
  }

  std::string_view row_tag_;
  XmlRecords records_;
};

class XmlLayout : public TextLayout {
 public:
  explicit XmlLayout(const XmlSettings& settings) : settings_(settings) {}
  std::unique_ptr<RecordParser> MakeParser(const Projection& projection) const override {
    return std::make_unique<XmlParser>(settings_, projection);
  }
  bool EndsRecord(char last, char /*next*/) const override { return last == '>'; }

 private:
  const XmlSettings& settings_;
};

class XmlReadFormat : public TextFormat {
 public:
  explicit XmlReadFormat(XmlSettings settings) : settings_(std::move(settings)) {}

  bool splittable() const override { return false; }
  bool StartsRecord(char /*first*/) const override { return false; }
  bool ResumesAt(char /*first*/) const override { return false; }
  /// All after the last record's closing tag may give way to more records.
  size_t ContentSize(std::string_view ending) const override {
    const std::string closing = "</" + settings_.names.row_tag + ">";
    const size_t last = ending.rfind(closing);
    const size_t end = last + closing.size();
    return last == std::string_view::npos ||
                   ending.find("<" + settings_.names.row_tag, end) != std::string_view::npos
               ? ending.size()
               : end;
  }
  std::unique_ptr<TextLayout> ReadLayout(const TextSpan& /*head*/) const override {
    return std::make_unique<XmlLayout>(settings_);
  }

 private:
  XmlSettings settings_;
};

}  // namespace

std::shared_ptr<ReadFormat> MakeXmlReadFormat(const Options& options, const Field& columns) {
  const std::string encoding = Lower(options.Text("encoding", "utf-8"));
  XmlSettings settings{XmlNames::From(options, ""),
                       options.Flag("excludeAttribute"),
                       options.Flag("treatEmptyValuesAsNulls"),
                       options.Flag("ignoreSurroundingSpaces"),
                       IsAmong(encoding, "iso-8859-1 latin1"),
                       columns};
  if (settings.names.row_tag.empty())
    throw BadInput("The format option rowTag is required")
        .Hint("Name the element that is a record.");
  if (!settings.is_latin1 && !IsAmong(encoding, "utf-8 utf8"))
    throw Unsupported("The encoding {} is not supported", Excerpt(encoding))
        .Hint("The encodings are UTF-8 and ISO-8859-1.");
  return std::make_shared<XmlReadFormat>(std::move(settings));
}

}  // namespace mastic
