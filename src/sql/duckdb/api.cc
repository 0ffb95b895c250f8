#include "sql/duckdb/api.h"

#include <dlfcn.h>

#include "base/error.h"

namespace mastic::duck {
namespace {

void* Loaded(void* found) {
  if (found == nullptr)
    throw IoError("Cannot load DuckDB: {}", dlerror()).Hint("Queries need libduckdb 1.5.");
  return found;
}

Functions Load() {
  void* library = Loaded(dlopen("libduckdb.so", RTLD_LAZY | RTLD_LOCAL));
  Functions functions{};
#define MASTIC_LOAD(Returned, name, ...) \
  functions.name =                       \
      reinterpret_cast<decltype(functions.name)>(Loaded(dlsym(library, "duckdb_" #name)));
  MASTIC_DUCKDB_FUNCTIONS(MASTIC_LOAD)
#undef MASTIC_LOAD
  return functions;
}

}  // namespace

const Functions& Api() {
  static const Functions kFunctions = Load();
  return kFunctions;
}

}  // namespace mastic::duck
