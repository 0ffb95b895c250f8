#include <arrow/array.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>

#include <algorithm>
#include <set>

#include "base/stop.h"
#include "formats/arrow_io.h"
#include "formats/batch_size.h"
#include "formats/parquet/parquet.h"
#include "formats/parquet/statistics.h"
#include "formats/parquet/text_column.h"
#include "formats/row_file.h"
#include "frame/arrow_bridge.h"

namespace mastic {
namespace {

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
  void Read(Range rows, const Projection& projection, TaskLog& log, const OnRecords& on_records) {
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
      const auto batch_bytes = static_cast<int64_t>(BytesForWidth(512 << 10, leaves.size()));
      const int64_t row_bytes =
          std::max(metadata->total_byte_size() / metadata->num_rows(), 8 * std::ssize(leaves) + 1);
      reader_->set_batch_size(std::clamp<int64_t>(batch_bytes / row_bytes, 16, 8192));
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

class ParquetReader : public RowFileReader {
 public:
  using RowFileReader::RowFileReader;

 private:
  std::vector<Split> SplitRows() override {
    std::vector<Split> splits;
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

  Field ReadSchema() override { return Open().Schema(); }

  void ReadRows(Range rows, const Projection& projection, TaskLog& log,
                const OnRecords& on_records) override {
    Open().Read(rows, projection, log, on_records);
  }

  /// Keeps the footer only of files that have several splits.
  ParquetFile Open() {
    if (object().size < kSmallFileBytes) return {store(), object(), nullptr};
    const std::scoped_lock lock(mutex_);
    ParquetFile file(store(), object(), footer_);
    if (file.footer()->num_row_groups() > 1) footer_ = file.footer();
    return file;
  }

  std::mutex mutex_;
  std::shared_ptr<parquet::FileMetaData> footer_;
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
