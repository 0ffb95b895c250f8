#include "sql/duckdb/api.h"

#include <dlfcn.h>

#include "base/bundle.h"
#include "base/error.h"

namespace mastic::duck {
namespace {

void* Loaded(void* found) {
  if (found == nullptr)
    throw IoError("Cannot load DuckDB: {}", dlerror()).Hint("Queries need libduckdb 1.5.");
  return found;
}

Functions Load() {
  const std::string bundled = BundledFile("libduckdb.so");
  void* library =
      Loaded(dlopen(bundled.empty() ? "libduckdb.so" : bundled.c_str(), RTLD_LAZY | RTLD_LOCAL));
  Functions functions{};
#define MASTIC_LOAD(Returned, name, ...) \
  functions.name =                       \
      reinterpret_cast<decltype(functions.name)>(Loaded(dlsym(library, "duckdb_" #name)));
  MASTIC_DUCKDB_FUNCTIONS(MASTIC_LOAD)
#undef MASTIC_LOAD
  // The layouts that api.h declares are those of this version.
  const std::string_view version = functions.library_version();
  if (!version.starts_with("v1.") || functions.vector_size() != kChunkRows)
    throw IoError("DuckDB {} is not supported", version).Hint("Queries need libduckdb 1.5.");
  return functions;
}

}  // namespace

const Functions& Api() {
  static const Functions kFunctions = Load();
  return kFunctions;
}

}  // namespace mastic::duck
