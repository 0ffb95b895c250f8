#include "api/line_pages.h"

#include <algorithm>

#include "base/file.h"

namespace mastic {

LinePage ReadLines(const std::string& path, int64_t offset, size_t most, bool is_growing) {
  LinePage page{.next_offset = std::max<int64_t>(0, offset)};
  std::string bytes(size_t{1} << 20, '\0');
  std::string_view rest(bytes.data(),
                        File(path, O_RDONLY).ReadAt(page.next_offset, bytes.data(), bytes.size()));
  const bool is_full = rest.size() == bytes.size();
  while (!rest.empty() && page.lines.size() < most) {
    const size_t end = std::min(rest.find('\n'), rest.size());
    if (end == rest.size() && (is_full ? !page.lines.empty() : is_growing)) break;
    page.lines.emplace_back(rest.substr(0, end));
    const size_t taken = std::min(end + 1, rest.size());
    rest.remove_prefix(taken);
    page.next_offset += static_cast<int64_t>(taken);
  }
  page.has_more = is_full || !rest.empty();
  return page;
}

}  // namespace mastic
