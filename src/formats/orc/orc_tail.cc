#include "formats/orc/orc_tail.h"

#include "base/varint.h"

namespace mastic {
namespace {

// The numbers of fields and values are those of ORC's specification.
constexpr uint64_t kNumberWire = 0;
constexpr uint64_t kBytesWire = 2;
constexpr uint64_t kFooterInTail = 2;
constexpr uint64_t kCalendarInFooter = 11;
constexpr uint64_t kJulianCalendar = 1;
constexpr uint64_t kProlepticCalendar = 2;

struct Message {
  Buffer bytes;

  Message& Number(uint64_t field, uint64_t value) {
    AppendVarint(field << 3 | kNumberWire, bytes);
    AppendVarint(value, bytes);
    return *this;
  }
  Message& Bytes(uint64_t field, std::string_view value) {
    AppendVarint(field << 3 | kBytesWire, bytes);
    AppendVarint(value.size(), bytes);
    bytes.Append(value);
    return *this;
  }
};

void AddTypes(const orc::Type& type, Message& footer) {
  Message message;
  message.Number(1, type.getKind());
  for (uint64_t i = 0; i < type.getSubtypeCount(); ++i) {
    message.Number(2, type.getSubtype(i)->getColumnId());
    if (type.getKind() == orc::STRUCT) message.Bytes(3, type.getFieldName(i));
  }
  if (type.getKind() == orc::DECIMAL)
    message.Number(5, type.getPrecision()).Number(6, type.getScale());
  footer.Bytes(4, message.bytes.view());
  for (uint64_t i = 0; i < type.getSubtypeCount(); ++i) AddTypes(*type.getSubtype(i), footer);
}

/// A compressed stream may hold chunks as they are.
void AppendAsChunks(std::string_view bytes, uint64_t chunk_bytes, Buffer& out) {
  for (size_t at = 0; at < bytes.size(); at += chunk_bytes) {
    const std::string_view chunk = bytes.substr(at, chunk_bytes);
    const uint64_t header = chunk.size() << 1 | 1;
    for (const int shift : {0, 8, 16}) out.Push(static_cast<uint8_t>(header >> shift));
    out.Append(chunk);
  }
}

/// The bytes of a field's value; none if the message lacks it.
std::string_view FindField(std::string_view message, uint64_t field) {
  while (const auto key = TakeVarint(message)) {
    const std::string_view number = message;
    const uint64_t value = TakeVarint(message).value_or(0);
    const bool has_bytes = (*key & 7) == kBytesWire;
    if (*key >> 3 == field) return has_bytes ? message.substr(0, value) : number;
    if (has_bytes) message.remove_prefix(std::min<uint64_t>(value, message.size()));
  }
  return {};
}

}  // namespace

Buffer OrcTail(const orc::Type& type, const OrcLayout& layout,
               const std::vector<OrcStripe>& stripes) {
  Message footer;
  uint64_t offset = kOrcMagic.size();
  uint64_t rows = 0;
  for (const OrcStripe& stripe : stripes) {
    Message message;
    message.Number(1, offset).Number(2, stripe.index_bytes).Number(3, stripe.data_bytes);
    footer.Bytes(3, message.Number(4, stripe.footer_bytes).Number(5, stripe.rows).bytes.view());
    offset += stripe.bytes();
    rows += stripe.rows;
  }
  footer.Number(1, kOrcMagic.size()).Number(2, offset).Number(6, rows);
  footer.Number(8, layout.row_index_stride).Number(9, orc::ORC_CPP_WRITER);
  footer.Number(kCalendarInFooter, kProlepticCalendar).Bytes(12, ORC_VERSION);
  AddTypes(type, footer);
  Buffer tail;
  if (layout.compression == orc::CompressionKind_NONE) {
    tail = std::move(footer.bytes);
  } else {
    AppendAsChunks(footer.bytes.view(), layout.compression_block_bytes, tail);
  }
  Message postscript;
  postscript.Number(1, tail.size()).Number(2, layout.compression);
  postscript.Number(3, layout.compression_block_bytes).Number(4, 0).Number(4, 12).Number(5, 0);
  postscript.Number(6, orc::WriterVersion_ORC_135).Bytes(8000, kOrcMagic);
  tail.Append(postscript.bytes.view());
  tail.Push(static_cast<uint8_t>(postscript.bytes.size()));
  return tail;
}

bool HasJulianDates(std::string_view tail) {
  std::string_view calendar = FindField(FindField(tail, kFooterInTail), kCalendarInFooter);
  return TakeVarint(calendar) == kJulianCalendar;
}

}  // namespace mastic
