#include <algorithm>

#include "base/byte_scan.h"
#include "base/error.h"
#include "base/text.h"
#include "formats/text/text_writer.h"
#include "formats/xml/xml.h"
#include "frame/json_printer.h"

namespace mastic {
namespace {

std::string_view CheckedName(std::string_view name) {
  const auto starts = [](char c) { return IsLetter(c) || c == '_' || (c & 0x80) != 0; };
  const auto goes_on = [&](char c) {
    return starts(c) || IsDigit(c) || c == '-' || c == '.' || c == ':';
  };
  if (name.empty() || !starts(name[0]) || !std::ranges::all_of(name, goes_on))
    throw BadInput("XML cannot hold the name {}", Excerpt(name)).Hint("Rename the field.");
  return name;
}

/// Prints the values of one column, which must outlive it, as elements.
class XmlPrinter {
 public:
  XmlPrinter(const Column& column, const XmlNames& names) : column_(column) {
    if (!IsNested(column.kind)) text_.emplace(column);
    for (const Column& child : column.children) {
      XmlPrinter& printer = children_.emplace_back(child, names);
      if (column.kind != Kind::kStruct) continue;
      const std::string& prefix = names.attribute_prefix;
      const bool is_plain =
          !IsNested(child.kind) || (child.kind == Kind::kChoice &&
                                    std::ranges::none_of(child.children, IsNested, &Column::kind));
      if (is_plain && child.name == names.value_tag) {
        printer.role_ = kText;
      } else if (is_plain && !prefix.empty() && child.name.starts_with(prefix)) {
        printer.role_ = kAttribute;
        printer.name_ = CheckedName(std::string_view(child.name).substr(prefix.size()));
      } else {
        printer.name_ = CheckedName(child.name);
      }
    }
  }

  /// An array gives an element for each of its own.
  void AppendAs(std::string_view tag, int64_t row, Buffer& out) const {
    if (column_.IsNull(row)) return;
    if (column_.kind == Kind::kChoice) return Chosen(row).AppendAs(tag, row, out);
    if (column_.kind != Kind::kArray) return AppendElement(tag, row, out);
    for (int32_t item = column_.Offset(row); item < column_.Offset(row + 1); ++item)
      children_[0].AppendElement(tag, item, out);
  }

 private:
  enum Role { kElement, kAttribute, kText };

  const XmlPrinter& Chosen(int64_t row) const {
    return column_.kind == Kind::kChoice ? children_[&column_.Chosen(row) - column_.children.data()]
                                         : *this;
  }

  void AppendElement(std::string_view tag, int64_t row, Buffer& out) const {
    if (column_.kind == Kind::kChoice && !column_.IsNull(row))
      return Chosen(row).AppendElement(tag, row, out);
    out.Push('<');
    out.Append(tag);
    if (column_.IsNull(row))
      return out.Append(
          R"( xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:nil="true"/>)");
    for (const XmlPrinter& field : children_) {
      if (field.role_ != kAttribute || field.column_.IsNull(row)) continue;
      out.Push(' ');
      out.Append(field.name_);
      out.Append("=\"");
      field.Chosen(row).AppendText(row, out);
      out.Push('"');
    }
    out.Push('>');
    AppendContent(row, out);
    out.Append("</");
    out.Append(tag);
    out.Push('>');
  }

  void AppendContent(int64_t row, Buffer& out) const {
    if (text_) return AppendText(row, out);
    if (column_.kind == Kind::kArray) return AppendAs("item", row, out);
    if (column_.kind == Kind::kMap) {
      const JsonPrinter keys(column_.children[0]);
      for (int32_t item = column_.Offset(row); item < column_.Offset(row + 1); ++item)
        children_[1].AppendAs(CheckedName(keys.Text(item)), item, out);
      return;
    }
    for (const XmlPrinter& field : children_) {
      if (field.role_ == kElement) field.AppendAs(field.name_, row, out);
      if (field.role_ == kText && !field.column_.IsNull(row))
        field.Chosen(row).AppendText(row, out);
    }
  }

  void AppendText(int64_t row, Buffer& out) const {
    const size_t start = out.size();
    text_.value().AppendText(row, out);
    if (column_.kind != Kind::kString ||
        !AnyByte(out.padded_data() + start, out.size() - start, [](ByteVector bytes) {
          return (bytes < ' ') | (bytes == '<') | (bytes == '>') | (bytes == '&') | (bytes == '"');
        }))
      return;
    out.Resize(start);
    for (const char c : column_.Bytes(row)) {
      if (std::string_view("<>&\"\t\n\r").find(c) != std::string_view::npos) {
        out.Append(c == '<' ? "&lt;" : c == '&' ? "&amp;" : fmt::format("&#{};", int{c}));
      } else if (static_cast<unsigned char>(c) < ' ') {
        throw BadInput("XML cannot hold the control character in {}", Excerpt(column_.Bytes(row)));
      } else {
        out.Push(c);
      }
    }
  }

  const Column& column_;
  std::optional<JsonPrinter> text_;
  std::vector<XmlPrinter> children_;
  Role role_ = kElement;
  std::string_view name_;
};

class XmlEncoder : public TextEncoder {
 public:
  XmlEncoder(const XmlNames& names, const std::string& root, Compression compression)
      : TextEncoder(compression, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<" + root + ">\n",
                    "</" + root + ">\n"),
        names_(names) {}

  void Add(const Batch& batch, RowList piece_of_row,
           std::span<Piece* const> pieces) const override {
    const XmlPrinter printer(batch.records, names_);
    for (int64_t row = 0; row < batch.rows(); ++row) {
      Buffer& out = pieces[piece_of_row[row]]->text;
      try {
        printer.AppendAs(names_.row_tag, row, out);
      } catch (const Error& error) {
        throw error.At(batch.Locate(row));
      }
      out.Push('\n');
    }
  }

  std::map<std::string, std::string> ReadOptions() const override {
    return {{"rowTag", names_.row_tag}};
  }

 private:
  const XmlNames& names_;
};

class XmlWriteFormat : public WriteFormat {
 public:
  explicit XmlWriteFormat(const Options& options)
      : names_(XmlNames::From(options, "record")),
        root_(CheckedName(options.Text("rootTag", "root"))),
        compression_(TextCompression(options)) {
    if (CheckedName(names_.row_tag) == root_) throw BadInput("rowTag and rootTag must differ");
  }

  WriteTraits traits() const override { return TextTraits("xml", compression_, false); }
  std::unique_ptr<FileEncoder> MakeEncoder(const Field& /*schema*/) const override {
    return std::make_unique<XmlEncoder>(names_, root_, compression_);
  }

 private:
  XmlNames names_;
  std::string root_;
  Compression compression_;
};

}  // namespace

std::unique_ptr<WriteFormat> MakeXmlWriteFormat(const Options& options) {
  return std::make_unique<XmlWriteFormat>(options);
}

}  // namespace mastic
