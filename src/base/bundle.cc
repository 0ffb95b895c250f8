#include "base/bundle.h"

#include <dlfcn.h>

namespace mastic {

std::filesystem::path PackageFolder() {
  Dl_info library{};
  dladdr(reinterpret_cast<const void*>(&PackageFolder), &library);
  return std::filesystem::path(library.dli_fname).parent_path();
}

std::string BundledFile(const std::string& name) {
  const std::filesystem::path path = PackageFolder() / "bundle" / name;
  return std::filesystem::exists(path) ? path.string() : "";
}

}  // namespace mastic
