#pragma once

#include <string>
#include <string_view>

#include "frame/field.h"

namespace mastic {

// Schemas in the JSON of awsglue.gluetypes, which is what the option withSchema takes.

Field ParseGlueSchema(std::string_view text);
std::string PrintGlueSchema(const Field& schema);

}  // namespace mastic
