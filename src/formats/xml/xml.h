#pragma once

#include <memory>
#include <string>

#include "formats/reader.h"
#include "formats/writer.h"

namespace mastic {

/// How elements and fields stand for one another.
struct XmlNames {
  std::string row_tag;
  std::string attribute_prefix;
  /// The field for the text of an element that also has attributes or children.
  std::string value_tag;

  static XmlNames From(const Options& options, std::string_view row_tag) {
    return {options.Text("rowTag", row_tag), options.Text("attributePrefix", "_"),
            options.Text("valueTag", "_VALUE")};
  }
};

/// Where `columns` declare an array, even one element makes one; and text that they declare as
/// neither number nor boolean stays text.
std::shared_ptr<ReadFormat> MakeXmlReadFormat(const Options& options, const Field& columns);
std::unique_ptr<WriteFormat> MakeXmlWriteFormat(const Options& options);

}  // namespace mastic
