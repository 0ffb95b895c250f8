#pragma once

#include <array>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

namespace mastic {

/// Growable bytes that are never initialised behind the caller's back.
/// kSlack bytes past the capacity may be read and overwritten, so loops can move whole vectors.
class Buffer {
 public:
  static constexpr size_t kSlack = 64;

  Buffer() = default;
  Buffer(Buffer&& other) noexcept { Swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Swap(other);
    return *this;
  }
  Buffer(const Buffer& other) { Append(other.view()); }
  Buffer& operator=(const Buffer& other) { return *this = Buffer(other); }
  ~Buffer() { std::free(begin_); }

  char* data() { return begin_; }
  const char* data() const { return begin_; }
  /// Like data(), but with slack to read even if nothing was ever stored.
  const char* padded_data() const {
    static constexpr std::array<char, kSlack> kNothing{};
    return begin_ != nullptr ? begin_ : kNothing.data();
  }
  size_t size() const { return static_cast<size_t>(end_ - begin_); }
  size_t capacity() const { return static_cast<size_t>(limit_ - begin_); }
  bool empty() const { return end_ == begin_; }
  std::string_view view() const { return {begin_, size()}; }
  template <typename T>
  T* As() {
    return reinterpret_cast<T*>(begin_);
  }
  template <typename T>
  const T* As() const {
    return reinterpret_cast<const T*>(begin_);
  }
  template <typename T>
  std::span<const T> Span() const {
    return {As<T>(), size() / sizeof(T)};
  }

  /// Makes room for `bytes` more and returns where they go; SetEnd() then keeps what was written.
  char* Reserve(size_t bytes) {
    if (bytes >= static_cast<size_t>(limit_ - end_)) [[unlikely]]
      Grow(bytes);
    return end_;
  }
  void SetEnd(char* end) { end_ = end; }

  /// Adds `count` uninitialised values and returns the first.
  template <typename T = char>
  T* Extend(size_t count) {
    char* start = Reserve(count * sizeof(T));
    end_ += count * sizeof(T);
    return reinterpret_cast<T*>(start);
  }
  void Append(std::string_view bytes) {
    if (!bytes.empty()) std::memcpy(Extend(bytes.size()), bytes.data(), bytes.size());
  }
  template <typename T>
  void Push(T value) {
    std::memcpy(Extend(sizeof(T)), &value, sizeof(T));
  }
  /// Cuts to `bytes`, or pads to it with `fill`.
  void Resize(size_t bytes, int fill = 0) {
    if (bytes <= size()) {
      end_ = begin_ + bytes;
    } else {
      const size_t added = bytes - size();
      std::memset(Extend(added), fill, added);
    }
  }
  void Clear() { end_ = begin_; }

 private:
  void Grow(size_t bytes);
  void Swap(Buffer& other) noexcept {
    std::swap(begin_, other.begin_);
    std::swap(end_, other.end_);
    std::swap(limit_, other.limit_);
  }

  char* begin_ = nullptr;
  char* end_ = nullptr;
  char* limit_ = nullptr;
};

/// Copies `text` and returns its end. Both sides need a Buffer's slack, as short texts are
/// moved in one fixed-size step.
inline char* CopyPadded(std::string_view text, char* out) {
  if (text.size() <= 32) {
    std::memcpy(out, text.data(), 32);
  } else {
    std::memcpy(out, text.data(), text.size());
  }
  return out + text.size();
}

template <typename T>
T Load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

/// Has the allocator keep freed buffers for reuse; fresh pages cost more than filling them.
void RetainFreedBuffers();
/// Lets each thread use what the others have freed, which saves memory and makes them wait more.
void ShareFreedBuffers();
/// Gives freed memory back to the system.
void ReturnFreedBuffers();

}  // namespace mastic
