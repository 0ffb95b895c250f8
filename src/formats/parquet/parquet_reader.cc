#include <arrow/array.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "base/hash.h"
#include "base/json.h"
#include "base/parallel.h"
#include "base/stop.h"
#include "formats/arrow_io.h"
#include "formats/parquet/parquet.h"
#include "formats/parquet/statistics.h"
#include "formats/parquet/text_column.h"
#include "frame/arrow_bridge.h"
#include "frame/value_hash.h"

namespace mastic {
namespace {

/// Smaller files are one split, so that planning need not read their footers.
constexpr int64_t kSmallFileBytes = int64_t{2} << 20;
constexpr int64_t kOpeningRows = 64;

/// A hash of the first `rows` values that adds up across batches, and so across row groups.
uint64_t HashColumn(const Column& column, int64_t first_row, int64_t rows) {
  const std::vector<uint64_t> hashes = HashValues(column, HashBytes(column.name));
  uint64_t sum = 0;
  for (int64_t row = 0; row < std::min(rows, column.length); ++row)
    sum += HashPair(hashes[row], first_row + row);
  return sum;
}

void AddLeaves(const parquet::arrow::SchemaField& field, const Projection* projection,
               std::vector<int>& leaves) {
  if (projection == nullptr) return;
  if (field.is_leaf()) leaves.push_back(field.column_index);
  static const Projection kWhole;
  const bool by_name = field.field->type()->id() == arrow::Type::STRUCT;
  for (const auto& child : field.children)
    AddLeaves(child, by_name ? projection->Find(child.field->name()) : &kWhole, leaves);
}

/// One thread's view of a Parquet file.
class ParquetFile {
 public:
  ParquetFile(Store& store, const ObjectInfo& object, std::shared_ptr<parquet::FileMetaData> footer)
      : input_(std::make_shared<ArrowInput>(store.Open(object), object)),
        uri_(object.uri),
        is_remote_(store.remote()) {
    // Arrow's own pool hands pages back and zeroes them anew; the system's reuses our buffers.
    parquet::ReaderProperties properties(arrow::system_memory_pool());
    properties.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties arrow_properties(/*use_threads=*/false);
    arrow_properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
    arrow_properties.set_pre_buffer(false);
    if (!store.remote()) {
      properties.enable_buffered_stream();
      properties.set_buffer_size(64 << 10);
    }
    parquet::arrow::FileReaderBuilder builder;
    Check(builder.Open(input_, properties, std::move(footer)));
    Check(builder.memory_pool(arrow::system_memory_pool())
              ->properties(arrow_properties)
              ->Build(&reader_));
  }

  std::shared_ptr<parquet::FileMetaData> footer() const {
    return reader_->parquet_reader()->metadata();
  }

  Field Schema() {
    std::shared_ptr<arrow::Schema> schema;
    Check(reader_->GetSchema(&schema));
    Select({});
    Tally unused;
    return TypeOf(Convert(*ValueOrThrow(arrow::RecordBatch::MakeEmpty(schema)), unused));
  }

  /// Calls `on_records` with the rows of each row group that overlaps `rows`, and their first
  /// row's number, until it returns false.
  template <typename OnRecords>
  void Read(Range rows, const Projection& projection, TaskLog& log, OnRecords on_records) {
    const Selected selected = Select(projection);
    const std::vector<int>& leaves = selected.leaves;
    int64_t next_group_row = 0;
    for (int group = 0; group < reader_->num_row_groups(); ++group) {
      const auto metadata = footer()->RowGroup(group);
      int64_t row = std::exchange(next_group_row, next_group_row + metadata->num_rows());
      if (row >= rows.end || next_group_row <= rows.begin || row == next_group_row) continue;
      if (!MayHoldNeededRows(*metadata, projection)) continue;
      for (const int leaf : leaves)
        log.CountScanned(metadata->ColumnChunk(leaf)->total_compressed_size());
      constexpr int64_t kBatchBytes = 512 << 10;
      const int64_t row_bytes =
          std::max(metadata->total_byte_size() / metadata->num_rows(), 8 * std::ssize(leaves) + 1);
      reader_->set_batch_size(std::clamp<int64_t>(kBatchBytes / row_bytes, 16, 8192));
      std::vector<TextColumnReader> texts = OpenTexts(group, selected);
      const auto batches =
          input_->Check(reader_->GetRecordBatchReader({group}, selected.for_arrow), "Parquet");
      while (const auto batch = input_->Check(batches->Next(), "Parquet")) {
        CheckStop();
        Column records = Convert(*batch, log.tally);
        Guard([&] {
          for (size_t i = 0; i < texts.size(); ++i)
            records.children.insert(records.children.begin() + selected.texts[i].place,
                                    texts[i].Next(records.length));
        });
        if (!on_records(std::move(records), row)) return;
        row += batch->num_rows();
      }
      if (row != next_group_row)
        Check(arrow::Status::Invalid("a row group has other rows than its footer says"));
    }
  }

 private:
  struct Selected {
    struct Text {
      const parquet::arrow::SchemaField* field;
      /// Among the batch's columns.
      int place;
    };
    std::vector<int> leaves;
    /// The plain strings, which we read ourselves, and the leaves that Arrow reads.
    std::vector<Text> texts;
    std::vector<int> for_arrow;
  };

  Selected Select(const Projection& projection) const {
    Selected selected;
    std::set<std::string> names;
    for (const auto& field : reader_->manifest().schema_fields) {
      const size_t before = selected.leaves.size();
      AddLeaves(field, projection.Find(field.field->name()), selected.leaves);
      if (selected.leaves.size() == before) continue;
      if (field.field->type()->id() == arrow::Type::STRING) {
        selected.texts.push_back({&field, static_cast<int>(names.size())});
      } else {
        std::ranges::copy(std::span(selected.leaves).subspan(before),
                          std::back_inserter(selected.for_arrow));
      }
      if (!names.insert(field.field->name()).second)
        throw BadInput("Two columns are named {}", field.field->name()).At(uri_);
    }
    return selected;
  }

  /// Also has a remote file's columns fetched in few requests.
  std::vector<TextColumnReader> OpenTexts(int group, const Selected& selected) {
    std::vector<TextColumnReader> texts;
    Guard([&] {
      parquet::ParquetFileReader& file = *reader_->parquet_reader();
      if (is_remote_)
        file.PreBuffer({group}, selected.leaves, arrow::io::default_io_context(),
                       arrow::io::CacheOptions::LazyDefaults());
      for (const Selected::Text& text : selected.texts)
        texts.emplace_back(text.field->field->name(),
                           file.RowGroup(group)->Column(text.field->column_index));
    });
    return texts;
  }

  void Check(const arrow::Status& status) { input_->Check(status, "Parquet"); }

  template <typename Work>
  void Guard(Work work) {
    try {
      work();
    } catch (const parquet::ParquetException& error) {
      Check(arrow::Status::IOError(error.what()));
    } catch (const Error& error) {
      throw error.At(uri_);
    }
  }

  Column Convert(const arrow::RecordBatch& batch, Tally& tally) {
    Check(batch.Validate());
    Column records = MakeColumn(MakeSchema());
    records.length = batch.num_rows();
    Guard([&] {
      for (int i = 0; i < batch.num_columns(); ++i)
        records.children.push_back(FromArrow(batch.column_name(i), *batch.column(i), tally));
    });
    MarkInstants(records);
    return records;
  }

  /// Arrow gives INT96 without a zone, but Spark and Hive write instants in it.
  void MarkInstants(Column& column) const {
    for (Column& child : column.children) MarkInstants(child);
    if (column.kind != Kind::kTimestampNtz) return;
    const parquet::SchemaDescriptor& schema = *footer()->schema();
    for (int i = 0; i < schema.num_columns(); ++i) {
      if (schema.Column(i)->physical_type() == parquet::Type::INT96) column.kind = Kind::kTimestamp;
    }
  }

  std::shared_ptr<ArrowInput> input_;
  std::string uri_;
  bool is_remote_;
  std::unique_ptr<parquet::arrow::FileReader> reader_;
};

class ParquetReader : public ObjectReader {
 public:
  ParquetReader(Store& store, ObjectInfo object) : store_(store), object_(std::move(object)) {}

  std::vector<Split> Splits() override {
    std::vector<Split> splits;
    // An empty file is a marker that some tools leave, and holds no rows.
    if (object_.size == 0) return splits;
    if (object_.size < kSmallFileBytes) return {{{}, {}, object_.size * 3, 0}};
    const auto footer = Open().footer();
    int64_t row = 0;
    for (int group = 0; group < footer->num_row_groups(); ++group) {
      const auto metadata = footer->RowGroup(group);
      const Range rows = {row, row + metadata->num_rows()};
      splits.push_back({rows, rows, metadata->total_byte_size(), group});
      row += metadata->num_rows();
    }
    return splits;
  }

  void Read(const Split& split, const ReadRequest& request) override {
    // The digest covers every column, so that rows that differ anywhere are told apart.
    const Projection whole;
    Part part;
    Open().Read(split.positions, request.digest ? whole : request.projection, request.log,
                [&](Column records, int64_t first_row) {
                  if (request.digest) part.Add(records, first_row);
                  Batch batch{std::move(records), this, {}};
                  batch.positions.resize(batch.rows());
                  std::iota(batch.positions.begin(), batch.positions.end(), first_row);
                  request.EmitWanted(std::move(batch));
                  return true;
                });
    if (!request.digest) return;
    const std::scoped_lock lock(mutex_);
    parts_[split.index] = std::move(part);
  }

  Field DeclaredSchema() override { return object_.size == 0 ? MakeSchema() : Open().Schema(); }

  bool declares_types() const override { return true; }

  const std::string& uri() const override { return object_.uri; }

  std::string Locate(int64_t position) const override {
    return fmt::format("{}, row {}", object_.uri, position + 1);
  }

  ContentDigest Digest(size_t threads) override {
    const std::vector<Split> splits = Splits();
    ParallelFor(splits.size(), threads, [&](size_t i) {
      if (Digested(splits[i])) return;
      TaskLog log;
      Read(splits[i], {Projection(), RangeSet(), true, log, nullptr});
    });
    const std::scoped_lock lock(mutex_);
    ContentDigest digest{.detail = "[]"};
    std::vector<uint64_t> first_values;
    for (const auto& [index, part] : parts_) {
      if (digest.extent == 0) digest.detail = Json(part.columns).dump();
      digest.extent += part.rows;
      digest.hash += part.hash;
      first_values.insert(first_values.end(), part.first_values.begin(), part.first_values.end());
    }
    const auto opening_rows = static_cast<int64_t>(std::bit_floor(first_values.size()));
    digest.opening =
        std::accumulate(first_values.begin(), first_values.begin() + opening_rows, uint64_t{0});
    return digest;
  }

  bool StartsWith(const ContentDigest& earlier, size_t threads) override {
    if (earlier.extent == 0) return true;
    const Json names = Json::parse(earlier.detail, nullptr, /*allow_exceptions=*/false);
    if (object_.size == 0 || !names.is_array() || Open().footer()->num_rows() < earlier.extent)
      return false;
    Projection recorded = Projection::Nothing();
    for (const Json& name : names) recorded.fields[Lower(name.get<std::string>())] = {};
    const std::vector<Split> splits = Splits();
    std::atomic<uint64_t> hash = 0;
    ParallelFor(splits.size(), threads, [&](size_t i) {
      if (splits[i].positions.begin >= earlier.extent) return;
      TaskLog unused;
      Open().Read(splits[i].positions, recorded, unused,
                  [&](const Column& records, int64_t first_row) {
                    for (const Column& column : records.children)
                      hash += HashColumn(column, first_row, earlier.extent - first_row);
                    return first_row + records.length < earlier.extent;
                  });
    });
    return hash == earlier.hash;
  }

  std::vector<uint64_t> Openings() override {
    std::vector<uint64_t> openings;
    if (object_.size == 0) return openings;
    // Any column may have been the first of an earlier export.
    std::map<std::string, uint64_t> sums;
    TaskLog unused;
    Open().Read({0, kOpeningRows}, Projection(), unused,
                [&](const Column& records, int64_t first_row) {
                  for (const Column& column : records.children) {
                    auto rows = static_cast<uint64_t>(first_row);
                    for (const uint64_t value : FirstValues(column, first_row)) {
                      sums[column.name] += value;
                      if (std::has_single_bit(++rows)) openings.push_back(sums[column.name]);
                    }
                  }
                  return first_row + records.length < kOpeningRows;
                });
    return openings;
  }

 private:
  /// The hashes of the values that lie in the file's first kOpeningRows rows.
  static std::vector<uint64_t> FirstValues(const Column& column, int64_t first_row) {
    if (first_row >= kOpeningRows) return {};
    std::vector<uint64_t> hashes = HashValues(column, HashBytes(column.name));
    hashes.resize(std::min(column.length, kOpeningRows - first_row));
    for (uint64_t& hash : hashes) hash = HashPair(hash, first_row++);
    return hashes;
  }

  /// The digest of one split.
  struct Part {
    int64_t rows = 0;
    uint64_t hash = 0;
    std::vector<std::string> columns;
    std::vector<uint64_t> first_values;

    void Add(const Column& records, int64_t first_row) {
      if (rows == 0) columns = ChildNames(TypeOf(records));
      rows += records.length;
      for (const Column& column : records.children)
        hash += HashColumn(column, first_row, records.length);
      if (records.children.empty()) return;
      std::ranges::copy(FirstValues(records.children.front(), first_row),
                        std::back_inserter(first_values));
    }
  };

  bool Digested(const Split& split) {
    const std::scoped_lock lock(mutex_);
    return parts_.contains(split.index);
  }

  /// Keeps the footer only of files that have several splits.
  ParquetFile Open() {
    if (object_.size < kSmallFileBytes) return {store_, object_, nullptr};
    const std::scoped_lock lock(mutex_);
    ParquetFile file(store_, object_, footer_);
    if (file.footer()->num_row_groups() > 1) footer_ = file.footer();
    return file;
  }

  Store& store_;
  ObjectInfo object_;
  std::mutex mutex_;
  std::shared_ptr<parquet::FileMetaData> footer_;
  std::map<int, Part> parts_;
};

class ParquetReadFormat : public ReadFormat {
 public:
  std::unique_ptr<ObjectReader> Open(Store& store, ObjectInfo object) const override {
    return std::make_unique<ParquetReader>(store, std::move(object));
  }
};

}  // namespace

std::shared_ptr<ReadFormat> MakeParquetReadFormat(const Options& options) {
  // Schemas are always merged.
  options.Accept({"mergeSchema", "useGlueParquetWriter"});
  options.Refuse({"basePath"}, "Read the table with from_catalog to get its partition columns.");
  return std::make_shared<ParquetReadFormat>();
}

}  // namespace mastic
