#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/options.h"
#include "base/range_set.h"
#include "base/recipe.h"
#include "frame/batch.h"
#include "frame/projection.h"
#include "storage/store.h"

namespace mastic {

/// A part of an object that can be read by itself.
struct Split {
  /// Its bytes or rows.
  Range positions;
  /// The positions that its rows can have. In text they can lie beyond its bytes, if no line there
  /// offers a place to split.
  Range reach;
  /// Roughly how much work it is.
  int64_t bytes = 0;
  /// Its place among the object's splits.
  int index = 0;
};

/// What is kept of an object's content, to tell later whether another object begins with it.
/// It does not depend on compression, or on how a Parquet file is laid out.
struct ContentDigest {
  /// Every row's position is below this, and any row added later is not.
  int64_t extent = 0;
  /// The same for all contents that begin alike; see ObjectReader::Openings().
  uint64_t opening = 0;
  uint64_t hash = 0;
  /// Text: the bytes after the last record, such as a line end. Others: a JSON list of columns.
  std::string detail;

  void serialize(auto& archive) { archive(extent, opening, hash, detail); }
};

struct ReadRequest {
  const Projection& projection;
  /// Only rows at these positions are given.
  const RangeSet& wanted;
  /// Whether Digest() will be called, so that reading should prepare it.
  bool digest = false;
  TaskLog& log;
  /// Receives batches in order, never an empty one.
  std::function<void(Batch)> emit;

  /// Emits the wanted rows of a batch that is not empty.
  void EmitWanted(Batch batch) const;
};

/// Reads one version of one object. Safe from several threads; does no I/O until asked.
class ObjectReader : public RowOrigin {
 public:
  /// They cover the object, in order.
  virtual std::vector<Split> Splits() = 0;
  virtual void Read(const Split& split, const ReadRequest& request) = 0;
  /// The columns that the object declares even if it has no rows.
  virtual Field DeclaredSchema() { return MakeSchema(); }
  /// Whether all its rows are sure to have that schema.
  virtual bool declares_types() const { return false; }

  /// Reads whatever Read() has not already digested.
  virtual ContentDigest Digest(size_t threads) = 0;
  /// Whether this object's rows begin with all the rows that `earlier` describes.
  virtual bool StartsWith(const ContentDigest& earlier, size_t threads) = 0;
  /// Quickly gives a few values, among them the `opening` of any digest that this starts with.
  virtual std::vector<uint64_t> Openings() = 0;
};

/// A file format with its options set.
class ReadFormat {
 public:
  virtual ~ReadFormat() = default;
  /// The store and this format must outlive the reader.
  virtual std::unique_ptr<ObjectReader> Open(Store& store, ObjectInfo object) const = 0;

  Recipe recipe;
};

/// `columns` are those of a table or a given schema, if any. Each format says what it does with
/// them.
std::shared_ptr<ReadFormat> MakeReadFormat(const std::string& format, const Options& options,
                                           const Field& columns);

std::shared_ptr<ReadFormat> RemakeReadFormat(const Recipe& recipe);

/// Whether each file of this format has a schema of its own.
inline bool DeclaresTypes(std::string_view format) { return IsAmong(format, "parquet orc avro"); }

}  // namespace mastic
