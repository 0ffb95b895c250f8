#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "engine/files/block_queue.h"
#include "engine/files/partitioner.h"
#include "formats/writer.h"

namespace mastic {

/// The staged files of one write. Each destination gets one file, however many threads there are.
/// Its rows are held back until they make a good block or memory runs short.
class OutputFiles {
 public:
  struct Limits {
    size_t block_bytes = 0;
    size_t held_bytes = 0;
    /// A destination starts another file after this many bytes of rows.
    size_t file_bytes = 0;
  };
  /// Stages the file with this number among the destination's files.
  using StageFile = std::function<std::unique_ptr<StagedFile>(const Destination&, int number)>;
  /// The rows of one destination.
  struct Stream;
  /// The next rows of some streams. A piece of few rows would be mostly overhead, so such rows come
  /// in one of the other two forms.
  struct Parcel {
    std::vector<std::pair<Stream*, Piece>> pieces;

    struct Slice {
      Stream* stream;
      size_t bytes;
      int64_t rows;
    };
    Buffer text;
    std::vector<Slice> slices;

    /// Columns that are not yet dealt out.
    Column records;
    std::vector<Stream*> stream_of_row;
  };

  OutputFiles(const FileEncoder& encoder, Limits limits, StageFile stage_file);
  ~OutputFiles();

  /// Safe from several threads.
  Stream& StreamFor(const Destination& destination);
  /// One call at a time.
  void Append(Parcel parcel);
  /// Encodes and writes the blocks that are ready; if it `is_helped`, only until few wait. Safe
  /// from several threads.
  void Work(bool is_helped);

  /// Makes Close() write a file without rows, if there have been none.
  void EnsureFile();
  /// Writes what is still held, and closes every file.
  std::vector<StagedReceipt> Close(size_t threads);
  /// The partitions that have files, sorted.
  std::vector<std::vector<std::string>> Partitions() const;

 private:
  void Hold(Stream& stream, size_t bytes);
  void DealLooseRows();
  void Flush(Stream& stream, bool closes);
  void RelieveMemory();

  const FileEncoder& encoder_;
  Limits limits_;
  StageFile stage_file_;
  size_t held_bytes_ = 0;
  /// They wait until each stream gets enough to be worth the visit.
  Batch loose_rows_;
  std::vector<Stream*> loose_streams_;

  std::mutex mutex_;
  std::map<Destination, std::unique_ptr<Stream>> streams_;
  BlockQueue blocks_;
};

}  // namespace mastic
