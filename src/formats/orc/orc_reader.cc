#include <algorithm>
#include <orc/OrcFile.hh>
#include <set>

#include "base/stop.h"
#include "formats/orc/orc.h"
#include "formats/orc/orc_tail.h"
#include "formats/orc/orc_vectors.h"
#include "formats/row_file.h"

namespace mastic {
namespace {

class OrcInput : public orc::InputStream {
 public:
  OrcInput(Store& store, const ObjectInfo& object, const TaskLog* log)
      : input_(store.Open(object)), object_(object), is_remote_(store.remote()), log_(log) {}

  uint64_t getLength() const override { return object_.size; }
  uint64_t getNaturalReadSize() const override { return is_remote_ ? 8 << 20 : 256 << 10; }
  const std::string& getName() const override { return object_.uri; }
  void read(void* out, uint64_t size, uint64_t offset) override {
    if (offset > getLength() || size > getLength() - offset)
      throw DamagedFile("ORC", "it refers to bytes outside itself");
    if (log_ != nullptr) log_->CountScanned(static_cast<int64_t>(size));
    if (size > 0) input_->ReadAt(static_cast<int64_t>(offset), static_cast<char*>(out), size);
  }

 private:
  std::unique_ptr<InputObject> input_;
  const ObjectInfo& object_;
  bool is_remote_;
  const TaskLog* log_;
};

class OrcReader : public RowFileReader {
 public:
  OrcReader(Store& store, ObjectInfo object, const Field& table_columns)
      : RowFileReader(store, std::move(object)), table_columns_(table_columns) {}

 private:
  std::vector<Split> SplitRows() override {
    return GuardOrc([&] {
      const auto file = Open(nullptr);
      std::vector<Split> splits;
      int64_t row = 0;
      for (uint64_t i = 0; i < file->getNumberOfStripes(); ++i) {
        const auto stripe = file->getStripe(i);
        const Range rows = {row, row + static_cast<int64_t>(stripe->getNumberOfRows())};
        splits.push_back(
            {rows, rows, 3 * static_cast<int64_t>(stripe->getLength()), static_cast<int>(i)});
        row = rows.end;
      }
      return splits;
    });
  }

  Field ReadSchema() override {
    return GuardOrc([&] {
      const auto file = Open(nullptr);
      const auto rows =
          file->createRowReader(orc::RowReaderOptions().setUseTightNumericVector(true));
      Tally unused;
      Field schema =
          TypeOf(FromOrc("", rows->getSelectedType(), *rows->createRowBatch(1), 0, false, unused));
      const std::vector<std::string> names = ColumnNames(*file);
      for (size_t i = 0; i < names.size(); ++i) schema.children[i].name = names[i];
      return schema;
    });
  }

  void ReadRows(Range rows, const Projection& projection, TaskLog& log,
                const OnRecords& on_records) override {
    const auto file = GuardOrc([&] { return Open(&log); });
    const bool is_julian = HasJulianDates(file->getSerializedFileTail());
    std::vector<std::string> names;
    std::list<uint64_t> selected;
    for (uint64_t place = 0;
         const std::string& name : GuardOrc([&] { return ColumnNames(*file); })) {
      if (projection.Find(name) != nullptr) {
        names.push_back(name);
        selected.push_back(place);
      }
      ++place;
    }
    int64_t next_stripe_row = 0;
    for (uint64_t i = 0; i < file->getNumberOfStripes(); ++i) {
      const auto stripe = file->getStripe(i);
      int64_t row = next_stripe_row;
      next_stripe_row += static_cast<int64_t>(stripe->getNumberOfRows());
      if (row >= rows.end || next_stripe_row <= rows.begin) continue;
      const auto reader = GuardOrc([&] {
        return file->createRowReader(orc::RowReaderOptions()
                                         .include(selected)
                                         .range(stripe->getOffset(), 1)
                                         .setUseTightNumericVector(true));
      });
      constexpr uint64_t kBatchCells = 64 << 10;
      const auto vector =
          reader->createRowBatch(std::clamp<uint64_t>(kBatchCells / (names.size() + 1), 16, 4096));
      while (GuardOrc([&] { return reader->next(*vector); })) {
        CheckStop();
        const auto count = static_cast<int64_t>(vector->numElements);
        Column records = GuardOrc([&] {
          return FromOrc("", reader->getSelectedType(), *vector, count, is_julian, log.tally);
        });
        records.valid = {};
        for (size_t place = 0; place < names.size(); ++place)
          records.children[place].name = names[place];
        if (!on_records(std::move(records), std::exchange(row, row + count))) return;
      }
      if (row != next_stripe_row)
        throw Placed(DamagedFile("ORC", "a stripe has other rows than its footer says"));
    }
  }

  std::vector<std::string> ColumnNames(const orc::Reader& file) const {
    const orc::Type& type = file.getType();
    if (type.getKind() != orc::STRUCT)
      throw Unsupported("ORC files of other values than structs are not supported");
    std::vector<std::string> names;
    std::set<std::string> seen;
    for (uint64_t i = 0; i < type.getSubtypeCount(); ++i) {
      const std::string& own = type.getFieldName(i);
      const bool is_unnamed = own == fmt::format("_col{}", i) && i < table_columns_.children.size();
      names.push_back(is_unnamed ? table_columns_.children[i].name : own);
      if (!seen.insert(names.back()).second)
        throw BadInput("Two columns are named {}", names.back());
    }
    return names;
  }

  std::unique_ptr<orc::Reader> Open(const TaskLog* log) const {
    return orc::createReader(std::make_unique<OrcInput>(store(), object(), log), {});
  }

  /// liborc throws the standard exceptions too at a damaged file.
  template <typename Work>
  std::invoke_result_t<Work> GuardOrc(Work work) const {
    try {
      return work();
    } catch (const Error& error) {
      throw Placed(error);
    } catch (const std::exception& error) {
      throw Placed(DamagedFile("ORC", error.what()));
    }
  }

  const Field& table_columns_;
};

class OrcReadFormat : public ReadFormat {
 public:
  explicit OrcReadFormat(Field columns) : columns_(std::move(columns)) {}
  std::unique_ptr<ObjectReader> Open(Store& store, ObjectInfo object) const override {
    return std::make_unique<OrcReader>(store, std::move(object), columns_);
  }

 private:
  Field columns_;
};

}  // namespace

std::shared_ptr<ReadFormat> MakeOrcReadFormat(const Options& options, const Field& columns) {
  options.Accept({"mergeSchema"});
  options.Refuse({"basePath"}, "Read the table with from_catalog to get its partition columns.");
  return std::make_shared<OrcReadFormat>(columns);
}

}  // namespace mastic
