#include "engine/files/file_lane.h"

#include "base/error.h"
#include "base/text.h"
#include "frame/cast.h"

namespace mastic {

void FileLane::Conform(const Field& schema, Batch& batch, TaskLog& log) const {
  CastLosses losses;
  batch.records = Cast(std::move(batch.records), schema, losses);
  if (!losses.overflows.empty()) {
    const auto& [row, text] = *losses.overflows.begin();
    throw BadInput("The value {} is too large for its column in the table", text)
        .At(batch.Locate(row))
        .Hint("Widen the column.");
  }
  if (losses.unconvertible > 0)
    log.tally.Add("Values that the file format cannot hold became null", losses.unconvertible,
                  Excerpt(losses.sample));
}

void FileLane::Add(Batch batch, TaskLog& log) {
  partitioner_.Assign(batch, log.tally, numbers_);
  const std::vector<Destination>& destinations = partitioner_.destinations();
  while (places_.size() < destinations.size())
    places_.push_back({&files_.StreamFor(destinations[places_.size()])});
  if (schema_) {
    if (schema_->children.empty()) {
      throw BadInput(
          "The rows have no columns to write, apart from partition keys and columns of nulls");
    }
    Conform(*schema_, batch, log);
  }
  if (!columnar_) return Deal(batch);
  if (gathered_.records.children.empty()) gathered_.records = MakeColumn(TypeOf(batch.records));
  AppendAll(batch.records, gathered_.records);
  bytes_ = ByteSize(gathered_.records);
}

void FileLane::Deal(const Batch& batch) {
  std::vector<Piece*> pieces;
  std::vector<Place*> dealt;
  for (int32_t& number : numbers_) {
    Place& place = places_[number];
    if (place.dealt_as < 0) [[unlikely]] {
      place.dealt_as = static_cast<int32_t>(pieces.size());
      pieces.push_back(&place.piece);
      dealt.push_back(&place);
      bytes_ -= place.piece.text.size();
      if (!std::exchange(place.used, true)) {
        used_numbers_.push_back(number);
        if (place.usual_bytes > 0)
          place.piece.text.Reserve(place.usual_bytes + place.usual_bytes / 4);
      }
    }
    number = place.dealt_as;
  }
  encoder_.Add(batch, numbers_, pieces);
  numbers_.clear();
  for (Place* place : dealt) {
    place->dealt_as = -1;
    bytes_ += place->piece.text.size();
  }
}

bool FileLane::IsScattered() const {
  constexpr size_t kFewRows = 128;
  if (numbers_.size() >= kFewRows * places_.size()) return false;
  std::vector<bool> has_rows(places_.size());
  for (const int32_t number : numbers_) has_rows[number] = true;
  return numbers_.size() < kFewRows * std::ranges::count(has_rows, true);
}

void FileLane::HandOver(Place& place, OutputFiles::Parcel& parcel) {
  constexpr size_t kFewBytes = 2048;
  Piece& piece = place.piece;
  place.used = false;
  place.usual_bytes = piece.text.size();
  // In sorted input a partition's share swings widely; unused room must not be held for long.
  if (piece.text.capacity() > 2 * place.usual_bytes + kFewBytes) piece.text = Buffer(piece.text);
  if (piece.records.length > 0 || piece.text.size() > kFewBytes) {
    parcel.pieces.emplace_back(place.stream, std::exchange(piece, {}));
    return;
  }
  parcel.slices.push_back({place.stream, piece.text.size(), std::exchange(piece.text_rows, 0)});
  parcel.text.Append(piece.text.view());
  piece.text.Clear();
}

Delivery FileLane::Take() {
  const auto parcel = std::make_shared<OutputFiles::Parcel>();
  if (gathered_.rows() > 0 && IsScattered()) {
    parcel->records = std::exchange(gathered_.records, {});
    for (const int32_t number : std::exchange(numbers_, {}))
      parcel->stream_of_row.push_back(places_[number].stream);
  } else if (gathered_.rows() > 0) {
    Deal(gathered_);
    gathered_.records.Clear();
  }
  for (const int32_t number : used_numbers_) HandOver(places_[number], *parcel);
  used_numbers_.clear();
  bytes_ = 0;
  return [&files = files_, parcel] { files.Append(std::move(*parcel)); };
}

}  // namespace mastic
