#pragma once

#include <memory>
#include <optional>

#include "engine/consumer.h"
#include "engine/files/output_files.h"
#include "engine/files/partitioner.h"

namespace mastic {

/// Sorts one thread's rows into a piece for each destination.
class FileLane : public Lane {
 public:
  /// With a `schema`, rows are first cast to it. The references must outlive the lane.
  FileLane(Partitioner partitioner, const FileEncoder& encoder, const std::optional<Field>& schema,
           bool columnar, OutputFiles& files)
      : partitioner_(std::move(partitioner)),
        encoder_(encoder),
        schema_(schema),
        columnar_(columnar),
        files_(files) {}

  void StartTask(size_t task) override { partitioner_.StartTask(task); }
  void Add(Batch batch, TaskLog& log) override;
  size_t bytes() const override { return bytes_; }
  Delivery Take() override;

 private:
  void Conform(const Field& schema, Batch& batch, TaskLog& log) const;
  /// Adds rows, whose destinations are in `numbers_`, to their pieces.
  void Deal(const Batch& batch);
  /// Whether the gathered rows are few for the number of their destinations.
  bool IsScattered() const;
  struct Place;
  static void HandOver(Place& place, OutputFiles::Parcel& parcel);

  Partitioner partitioner_;
  const FileEncoder& encoder_;
  const std::optional<Field>& schema_;
  bool columnar_;
  OutputFiles& files_;

  struct Place {
    OutputFiles::Stream* stream = nullptr;
    Piece piece;
    /// The size of the last piece's text, as a guess at the next one's.
    size_t usual_bytes = 0;
    /// Its index among the pieces of the current Deal(), or -1.
    int32_t dealt_as = -1;
    bool used = false;
  };
  /// By the partitioner's numbers.
  std::vector<Place> places_;
  std::vector<int32_t> used_numbers_;
  std::vector<int32_t> numbers_;
  /// Rows for a columnar format wait here, to be dealt all at once.
  Batch gathered_;
  size_t bytes_ = 0;
};

}  // namespace mastic
