// The table of file formats.

#include "base/error.h"
#include "base/text.h"
#include "formats/csv/csv.h"
#include "formats/json/json.h"
#include "formats/parquet/parquet.h"
#include "formats/reader.h"
#include "formats/writer.h"

namespace mastic {
namespace {

Error UnknownFormat(const std::string& format) {
  const Error error = format.empty()
                          ? BadInput("No format was given")
                          : Unsupported("The format {} is not supported", Excerpt(format));
  return error.Hint("The formats are json, csv, parquet and glueparquet.");
}

}  // namespace

std::shared_ptr<ReadFormat> MakeReadFormat(const std::string& format, const Options& options,
                                           const Field& columns) {
  const std::string name = Lower(format);
  // Compression is recognised from a file's first bytes.
  options.Accept({"compressionType", "compression", "optimizePerformance"});
  options.Refuse({"withSchema"}, "Call with_frame_schema on the frame instead.");
  if (name == "json") return MakeJsonReadFormat(options);
  if (name == "csv") return MakeCsvReadFormat(options, columns);
  if (name == "parquet" || name == "glueparquet") return MakeParquetReadFormat(options);
  throw UnknownFormat(format);
}

std::unique_ptr<WriteFormat> MakeWriteFormat(const std::string& format, const Options& options) {
  const std::string name = Lower(format);
  if (name == "json") return MakeJsonWriteFormat(options);
  if (name == "csv") return MakeCsvWriteFormat(options);
  if (name == "parquet" || name == "glueparquet") return MakeParquetWriteFormat(options);
  throw UnknownFormat(format);
}

}  // namespace mastic
