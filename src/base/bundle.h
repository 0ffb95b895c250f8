#pragma once

#include <filesystem>
#include <string>

namespace mastic {

/// The folder of the installed package.
std::filesystem::path PackageFolder();

/// The path of a file that a wheel carries; "" in any other kind of install, where the libraries
/// know their own places.
std::string BundledFile(const std::string& name);

}  // namespace mastic
