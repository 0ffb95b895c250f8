#include "crawler/file_facts.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "base/options.h"
#include "formats/compression.h"
#include "formats/reader.h"
#include "formats/text/text_window.h"
#include "frame/merge.h"

namespace mastic {
namespace {

std::shared_ptr<ReadFormat> FormatFor(const FileFacts& facts) {
  Options options;
  for (const auto& [name, value] : facts.settings) options.Set(name, value);
  // Tables have Avro's dates and decimals.
  options.Set("version", "1.12");
  return MakeReadFormat(facts.format, options, MakeSchema());
}

ExaminedFile ReadDeclared(Store& store, const ObjectInfo& object, const char* format) {
  FileFacts facts{format};
  facts.schema = FormatFor(facts)->Open(store, object)->DeclaredSchema();
  return {std::move(facts)};
}

ExaminedFile ReadRecords(Store& store, const ObjectInfo& object, FileFacts facts) {
  const std::shared_ptr<ReadFormat> format = FormatFor(facts);
  const std::unique_ptr<ObjectReader> reader = format->Open(store, object);
  ExaminedFile file{std::move(facts), 0};
  TaskLog log;
  const Projection whole;
  const RangeSet all = RangeSet::All();
  for (const Split& split : reader->Splits()) {
    reader->Read(split, {whole, all, false, log, [&](const Batch& batch) {
                           MergeType(batch.records, file.facts.schema);
                           file.rows += batch.rows();
                         }});
  }
  return file.facts.schema.children.empty() ? ExaminedFile{.rows = 0} : file;
}

ExaminedFile ExamineJson(Store& store, const ObjectInfo& object, const FormatHints& hints) {
  if (!hints.json_path.empty())
    return ReadRecords(store, object, {"json", "", {{"jsonPath", hints.json_path}}});
  try {
    return ReadRecords(store, object, {"json"});
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kBadInput) throw;
  }
  return ReadRecords(store, object, {"json", "", {{"multiLine", "true"}}});
}

/// The commonest child of the root that has fields, or else the root.
std::string RowTagOf(std::string_view head) {
  // A document that is cut short keeps the elements before the cut.
  pugi::xml_document document;
  document.load_buffer(head.data(), head.size(), pugi::parse_minimal, pugi::encoding_utf8);
  const pugi::xml_node root = document.document_element();
  std::map<std::string, int> counts;
  bool has_own_fields = false;
  for (const pugi::xml_node child : root.children()) {
    const bool has_fields =
        !child.first_attribute().empty() || child.first_child().type() == pugi::node_element;
    if (has_fields) ++counts[child.name()];
    has_own_fields |= !has_fields;
  }
  const auto most = std::ranges::max_element(counts, {}, &decltype(counts)::value_type::second);
  return most == counts.end() || (most->second == 1 && has_own_fields) ? root.name() : most->first;
}

ExaminedFile ExamineText(Store& store, const ObjectInfo& object, TextWindow& window,
                         const FormatHints& hints) {
  std::string_view head = window.view();
  if (head.starts_with("\xEF\xBB\xBF")) head.remove_prefix(3);
  head = Trim(head);
  if (head.empty() && window.at_end_of_file()) return {.rows = 0};
  if (head.starts_with('{') || head.starts_with('[')) return ExamineJson(store, object, hints);
  if (!head.starts_with('<')) return ExamineCsv(store, object, window, hints);
  window.Fill(TextWindow::kGlanceBytes * 16);
  const std::string row_tag = hints.row_tag.empty() ? RowTagOf(window.view()) : hints.row_tag;
  return ReadRecords(store, object, {"xml", "", {{"rowTag", row_tag}}});
}

}  // namespace

ExaminedFile Examine(Store& store, const ObjectInfo& object, const FormatHints& hints) {
  if (object.size == 0) return {.rows = 0};
  const std::string extension = ExtensionOf(object.uri);
  if (IsAmong(extension, "md rst html htm pdf py sql"))
    throw BadInput("It is a document, not data").At(object.uri);
  std::string magic(std::min<int64_t>(object.size, 16), '\0');
  store.Open(object)->ReadAt(0, magic.data(), magic.size());
  if (magic.starts_with("PAR1\x15") || (magic.starts_with("PAR1") && extension == "parquet"))
    return ReadDeclared(store, object, "parquet");
  if (magic.starts_with("Obj\x01")) return ReadDeclared(store, object, "avro");
  if (magic.starts_with("ORC") &&
      std::ranges::any_of(magic, [](char c) { return c < '\t' || c == 0x11; }))
    return ReadDeclared(store, object, "orc");
  TextWindow window(store, object, {0, kNoEnd});
  ExaminedFile file = ExamineText(store, object, window, hints);
  if (!file.facts.format.empty())
    file.facts.compression =
        window.compressed() ? CompressionOfText(object.uri, magic).name : "none";
  return file;
}

std::string ExtensionOf(std::string_view uri) {
  std::vector<std::string> parts = SplitText(Lower(uri.substr(uri.rfind('/') + 1)), '.');
  if (parts.size() > 1 && IsAmong(parts.back(), "gz bz2 zst zstd lz4 snappy deflate"))
    parts.pop_back();
  return parts.size() > 1 ? parts.back() : "";
}

}  // namespace mastic
