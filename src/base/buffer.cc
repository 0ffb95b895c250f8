#include "base/buffer.h"

#include <malloc.h>

#include <algorithm>
#include <new>

namespace mastic {

void Buffer::Grow(size_t bytes) {
  const size_t used = size();
  const size_t wanted = std::max(used + bytes + 1, capacity() + capacity() / 2 + 32);
  auto* grown = static_cast<char*>(std::realloc(begin_, wanted + kSlack));
  if (grown == nullptr) throw std::bad_alloc();
  begin_ = grown;
  end_ = grown + used;
  limit_ = grown + wanted;
}

void RetainFreedBuffers() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  mallopt(M_TOP_PAD, 4 << 20);
}

void ShareFreedBuffers() { mallopt(M_ARENA_MAX, 1); }

void ReturnFreedBuffers() { malloc_trim(0); }

}  // namespace mastic
