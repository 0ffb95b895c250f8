#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "frame/field.h"

namespace mastic {

// What the Glue document of a table or partition says about its data.

std::string TableName(const Json& table);
std::string LocationOf(const Json& document);
/// A type that we cannot read counts as string.
Field ColumnsOf(const Json& document);
Field PartitionKeysOf(const Json& table);
/// By the name of each column and key; "" if it has none.
std::map<std::string, std::string> ColumnComments(const Json& table);

/// A format such as "csv", or a database such as "postgresql"; "" if the document does not say.
std::string ClassificationOf(const Json& document);
bool IsLakeFormat(const std::string& classification);
/// The folder of a partition's files, as NormalUri() gives it.
std::string PartitionUri(const Json& table, const Json& partition);
/// Whether it stands for a table of a database, and not for files.
bool IsInDatabase(const Json& table);
/// Its parameters, with its SerDe's settings under the names of Glue's format options.
Json OptionsOf(const Json& document);

/// Sets the parameters and SerDe by which Athena and Glue read files in this format.
void DescribeFormat(const std::string& classification,
                    const std::map<std::string, std::string>& read_options, Json& table);

}  // namespace mastic
