#include "engine/files/output_files.h"

#include <algorithm>

namespace mastic {

struct OutputFiles::Stream {
  Destination destination;
  std::vector<Piece> held;
  size_t held_bytes = 0;
  std::shared_ptr<BlockQueue::File> file;
  size_t file_bytes = 0;
  int file_count = 0;
  /// Its index in the current DealLooseRows(), or -1.
  int32_t dealt_as = -1;

  Piece& LastPiece() { return held.empty() ? held.emplace_back() : held.back(); }
};

OutputFiles::OutputFiles(const FileEncoder& encoder, Limits limits, StageFile stage_file)
    : encoder_(encoder), limits_(limits), stage_file_(std::move(stage_file)), blocks_(encoder) {}

OutputFiles::~OutputFiles() = default;

OutputFiles::Stream& OutputFiles::StreamFor(const Destination& destination) {
  const std::scoped_lock lock(mutex_);
  auto& stream = streams_[destination];
  if (!stream) stream = std::make_unique<Stream>(destination);
  return *stream;
}

void OutputFiles::Append(Parcel parcel) {
  if (!parcel.pieces.empty()) DealLooseRows();
  for (auto& [stream, piece] : parcel.pieces)
    Hold(*stream, stream->held.emplace_back(std::move(piece)).bytes());
  const char* text = parcel.text.data();
  for (const auto& [stream, bytes, rows] : parcel.slices) {
    Piece& piece = stream->LastPiece();
    piece.text.Append({std::exchange(text, text + bytes), bytes});
    piece.text_rows += rows;
    Hold(*stream, bytes);
  }
  if (parcel.records.length > 0) {
    if (loose_rows_.records.children.empty())
      loose_rows_.records = MakeColumn(TypeOf(parcel.records));
    AppendAll(parcel.records, loose_rows_.records);
    loose_streams_.append_range(parcel.stream_of_row);
    if (ByteSize(loose_rows_.records) > limits_.held_bytes / 2) DealLooseRows();
  }
  if (held_bytes_ > limits_.held_bytes) RelieveMemory();
}

void OutputFiles::Hold(Stream& stream, size_t bytes) {
  stream.held_bytes += bytes;
  held_bytes_ += bytes;
  if (stream.held_bytes >= limits_.block_bytes) Flush(stream, false);
}

void OutputFiles::DealLooseRows() {
  if (loose_streams_.empty()) return;
  std::vector<std::pair<Stream*, size_t>> bytes_before;
  std::vector<Piece*> pieces;
  std::vector<int32_t> piece_of_row;
  piece_of_row.reserve(loose_streams_.size());
  for (Stream* stream : loose_streams_) {
    if (stream->dealt_as < 0) {
      stream->dealt_as = static_cast<int32_t>(pieces.size());
      const bool is_new = stream->held.empty();
      pieces.push_back(&stream->LastPiece());
      bytes_before.emplace_back(stream, is_new ? 0 : pieces.back()->bytes());
    }
    piece_of_row.push_back(stream->dealt_as);
  }
  encoder_.Add(loose_rows_, piece_of_row, pieces);
  loose_rows_.records.Clear();
  loose_streams_.clear();
  for (const auto& [stream, bytes] : bytes_before) {
    stream->dealt_as = -1;
    Hold(*stream, stream->held.back().bytes() - bytes);
  }
}

void OutputFiles::RelieveMemory() {
  std::vector<Stream*> largest;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [destination, stream] : streams_) largest.push_back(stream.get());
  }
  std::ranges::stable_sort(largest, std::greater(), &Stream::held_bytes);
  for (Stream* stream : largest) {
    if (held_bytes_ <= limits_.held_bytes / 16 * 15) break;
    Flush(*stream, false);
  }
}

void OutputFiles::Flush(Stream& stream, bool closes) {
  if (!stream.file) {
    stream.file = std::make_shared<BlockQueue::File>(std::bind_front(
        std::cref(stage_file_), std::cref(stream.destination), stream.file_count++));
  }
  const size_t bytes = std::exchange(stream.held_bytes, 0);
  held_bytes_ -= bytes;
  stream.file_bytes += bytes;
  closes |= stream.file_bytes >= limits_.file_bytes;
  blocks_.Add({stream.file, std::exchange(stream.held, {}), bytes, closes});
  if (closes) {
    stream.file.reset();
    stream.file_bytes = 0;
  }
}

void OutputFiles::Work(bool is_helped) { blocks_.Work(is_helped ? limits_.held_bytes / 3 : 0); }

void OutputFiles::EnsureFile() {
  if (streams_.empty()) Flush(StreamFor({}), true);
}

std::vector<StagedReceipt> OutputFiles::Close(size_t threads) {
  DealLooseRows();
  for (const auto& [destination, stream] : streams_) {
    if (stream->file || !stream->held.empty()) Flush(*stream, true);
  }
  return blocks_.Finish(threads);
}

std::vector<std::vector<std::string>> OutputFiles::Partitions() const {
  std::vector<std::vector<std::string>> partitions;
  for (const auto& [destination, stream] : streams_) {
    if (destination.values.empty() || stream->file_count == 0) continue;
    if (partitions.empty() || partitions.back() != destination.values)
      partitions.push_back(destination.values);
  }
  return partitions;
}

}  // namespace mastic
