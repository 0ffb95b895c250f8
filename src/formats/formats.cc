// The table of file formats.

#include "base/error.h"
#include "base/packing.h"
#include "base/text.h"
#include "formats/avro/avro.h"
#include "formats/csv/csv.h"
#include "formats/json/json.h"
#include "formats/orc/orc.h"
#include "formats/parquet/parquet.h"
#include "formats/reader.h"
#include "formats/spark/spark_formats.h"
#include "formats/writer.h"
#include "formats/xml/xml.h"

namespace mastic {
namespace {

Error UnknownFormat(const std::string& format) {
  const Error error = format.empty()
                          ? BadInput("No format was given")
                          : Unsupported("The format {} is not supported", Excerpt(format));
  return error.Hint("The formats are json, csv, parquet, glueparquet, orc, avro and xml.");
}

std::shared_ptr<ReadFormat> ReadFormatNamed(const std::string& format, const Options& options,
                                            const Field& columns) {
  const std::string name = Lower(format);
  // Compression is recognised from the file.
  options.Accept({"compressionType", "compression", "optimizePerformance"});
  if (name == "json") return MakeJsonReadFormat(options);
  if (name == "csv") return MakeCsvReadFormat(options, columns);
  if (name == "parquet" || name == "glueparquet") return MakeParquetReadFormat(options);
  if (name == "orc") return MakeOrcReadFormat(options, columns);
  if (name == "avro")
    return MakeAvroReadFormat(options,
                              columns.children.empty() ? AvroVersion::k17 : AvroVersion::kLatest);
  if (name == "xml") return MakeXmlReadFormat(options, columns);
  throw UnknownFormat(format);
}

std::unique_ptr<WriteFormat> WriteFormatNamed(const std::string& format, const Options& options) {
  const std::string name = Lower(format);
  if (name == "json") return MakeJsonWriteFormat(options);
  if (name == "csv") return MakeCsvWriteFormat(options);
  if (name == "parquet" || name == "glueparquet") return MakeParquetWriteFormat(options);
  if (name == "orc") return MakeOrcWriteFormat(options);
  if (name == "avro") return MakeAvroWriteFormat(options);
  if (name == "xml") return MakeXmlWriteFormat(options);
  throw UnknownFormat(format);
}

}  // namespace

std::shared_ptr<ReadFormat> MakeReadFormat(const std::string& format, const Options& options,
                                           const Field& columns) {
  return WithRecipe(ReadFormatNamed(format, options, columns), "glue", format, options, columns);
}

std::unique_ptr<WriteFormat> MakeWriteFormat(const std::string& format, const Options& options) {
  return WithRecipe(WriteFormatNamed(format, options), "glue", format, options);
}

std::shared_ptr<ReadFormat> RemakeReadFormat(const Recipe& recipe) {
  return Follow(recipe, recipe.maker == "spark" ? MakeSparkReadFormat : MakeReadFormat);
}

std::unique_ptr<WriteFormat> RemakeWriteFormat(const Recipe& recipe) {
  return Follow(recipe, recipe.maker == "spark" ? MakeSparkWriteFormat : MakeWriteFormat);
}

}  // namespace mastic
