#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/error.h"
#include "formats/reader.h"

namespace mastic {

/// What Parquet, ORC and Avro have in common: a declared schema, rows that are known by their
/// numbers, and digests of values.
class RowFileReader : public ObjectReader {
 public:
  RowFileReader(Store& store, ObjectInfo object) : store_(store), object_(std::move(object)) {}

  std::vector<Split> Splits() final;
  void Read(const Split& split, const ReadRequest& request) final;
  Field DeclaredSchema() final { return object_.size == 0 ? MakeSchema() : ReadSchema(); }
  bool declares_types() const final { return true; }
  const std::string& uri() const final { return object_.uri; }
  std::string Locate(int64_t position) const final;
  ContentDigest Digest(size_t threads) final;
  bool StartsWith(const ContentDigest& earlier, size_t threads) final;
  std::vector<uint64_t> Openings() final;

 protected:
  /// Takes some rows and the number of the first, and says whether to go on.
  using OnRecords = std::function<bool(Column records, int64_t first_row)>;

  /// Smaller files are one split, so that planning need not open them.
  static constexpr int64_t kSmallFileBytes = int64_t{2} << 20;

  /// The splits of a file that is not small. Their positions are rows.
  virtual std::vector<Split> SplitRows() = 0;
  virtual Field ReadSchema() = 0;
  /// Gives, in order, the rows of each split that overlaps `rows`.
  virtual void ReadRows(Range rows, const Projection& projection, TaskLog& log,
                        const OnRecords& on_records) = 0;

  Error Placed(const Error& error) const { return error.has_place() ? error : error.At(uri()); }
  /// Has the errors of `work` name the file.
  template <typename Work>
  std::invoke_result_t<Work> Guard(Work work) const {
    try {
      return work();
    } catch (const Error& error) {
      throw Placed(error);
    }
  }

  Store& store() const { return store_; }
  const ObjectInfo& object() const { return object_; }

 private:
  /// The digest of one split.
  struct Part {
    int64_t rows = 0;
    uint64_t hash = 0;
    std::vector<std::string> columns;
    std::vector<uint64_t> first_values;

    void Add(const Column& records, int64_t first_row);
  };

  bool Digested(const Split& split);

  Store& store_;
  ObjectInfo object_;
  std::mutex parts_mutex_;
  std::map<int, Part> parts_;
};

/// The error for a file that is not what its format says.
Error DamagedFile(std::string_view format, std::string_view cause);

}  // namespace mastic
