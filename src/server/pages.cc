#include "server/pages.h"

#include <filesystem>

#include "base/file.h"

namespace mastic {

std::map<std::string, HttpReply> LoadPages(const std::string& folder) {
  static const std::map<std::string, std::string> kTypes = {{".html", "text/html; charset=utf-8"},
                                                            {".txt", "text/plain; charset=utf-8"},
                                                            {".js", "text/javascript"},
                                                            {".css", "text/css"},
                                                            {".svg", "image/svg+xml"},
                                                            {".woff2", "font/woff2"}};
  std::map<std::string, HttpReply> pages;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const auto type = kTypes.find(entry.path().extension());
    if (type == kTypes.end()) continue;
    const std::string path = entry.path().string().substr(folder.size());
    HttpReply& page = pages[path == "/index.html" ? "/" : path];
    page.content_type = type->second;
    page.body.resize(entry.file_size());
    File(entry.path(), O_RDONLY).ReadAt(0, page.body.data(), page.body.size());
    page.headers = {// An asset's name holds a hash of its content.
                    {"Cache-Control",
                     path.starts_with("/assets/") ? "max-age=31536000, immutable" : "no-cache"},
                    // The code editor makes its style sheets at run time.
                    {"Content-Security-Policy",
                     "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
                     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"}};
  }
  return pages;
}

}  // namespace mastic
