#include "bindings/partition_map.h"

#include "base/packing.h"
#include "base/text.h"
#include "bindings/callbacks.h"
#include "bindings/handles.h"
#include "bindings/record_gatherer.h"
#include "bindings/to_python.h"
#include "transforms/conversion.h"

namespace mastic {
namespace {

/// The last column of the function's batches, which says why a row is bad.
constexpr const char* kFaultColumn = "$fault";

class RejectFaults : public Transform {
 public:
  Projection Needs(const Projection& /*later*/) const override { return {}; }
  bool follows_values() const override { return true; }
  void Apply(Batch& batch, TaskLog& log) const override {
    if (FindChild(batch.records, kFaultColumn) == nullptr) return;
    const Column faults = std::move(batch.records.children.back());
    batch.records.children.pop_back();
    BadRows bad_rows;
    faults.valid.ForEachSet(faults.length, [&](int64_t row) { bad_rows[row] = faults.Bytes(row); });
    RejectRows(bad_rows, batch.records, batch, log);
  }
};

/// The input's rows in order, cut into partitions of equal size.
class Partitions {
 public:
  Partitions(std::unique_ptr<Feed> feed, int64_t count, int64_t rows)
      : feed_(std::move(feed)), count_(count), rows_(rows) {}

  int64_t count() const { return count_; }

  /// A list of the partition's next records, or None. Call it with the GIL.
  nb::object Next(int64_t partition) {
    const int64_t begin = rows_ * partition / count_;
    const int64_t end = partition + 1 == count_ ? kNoEnd : rows_ * (partition + 1) / count_;
    // The function need not have read all of the partitions before.
    for (next_ = std::max(next_, begin); next_ < end && next_ >= batch_end_;) {
      std::optional<Batch> batch = (nb::gil_scoped_release(), feed_->Next());
      if (!batch) return nb::none();
      records_ = std::move(batch->records);
      batch_end_ += records_.length;
    }
    if (next_ >= end) return nb::none();
    const ObjectMaker make(records_, ObjectMaker::kRecords);
    nb::list records;
    for (; next_ < std::min(end, batch_end_); ++next_)
      records.append(make(next_ - batch_end_ + records_.length));
    return records;
  }

 private:
  std::unique_ptr<Feed> feed_;
  int64_t count_;
  int64_t rows_;
  Column records_;
  int64_t batch_end_ = 0;
  int64_t next_ = 0;
};

/// Runs the function over one partition after another. Destroy it without the GIL.
class MappedRows {
 public:
  MappedRows(std::shared_ptr<PyObject> function, std::shared_ptr<Partitions> input, int first)
      : function_(std::move(function)), input_(std::move(input)), first_(first) {}

  std::optional<Batch> Next() {
    constexpr int64_t kBatchRows = 2048;
    const nb::gil_scoped_acquire gil;
    std::string fault;
    RecordGatherer records("", fault);
    Column faults = MakeColumn(MakeField(kFaultColumn, Kind::kString));
    try {
      while (faults.length < kBatchRows) {
        const nb::object item = NextItem();
        if (!item) break;
        Gather(item, faults.length, records, fault);
        fault.empty() ? faults.PushNulls(1) : faults.PushBytes(std::exchange(fault, ""));
      }
    } catch (const nb::python_error& error) {
      if (*input_failure_) std::rethrow_exception(*input_failure_);
      throw Error(ErrorKind::kCallback, "The function of mapPartitions raised " + Describe(error));
    }
    // The function must not hide a fault of its input by catching it.
    if (*input_failure_) std::rethrow_exception(*input_failure_);
    if (faults.length == 0) return std::nullopt;
    Batch batch = ComputedBatch(records.FinishRecords(faults.length));
    batch.records.children.push_back(std::move(faults));
    batch.types_follow_values = true;
    return batch;
  }

 private:
  static void Gather(nb::handle item, int64_t row, RecordGatherer& records, std::string& fault) {
    const auto member = [&](const char* name) -> nb::handle {
      return PyDict_Check(item.ptr()) ? PyDict_GetItemString(item.ptr(), name) : nullptr;
    };
    const nb::handle record = member("record");
    const bool has_record = record && PyDict_Check(record.ptr());
    if (has_record) records.Set(row, record, {});
    if (member("isError") && nb::bool_(member("isError"))) {
      fault = "The function of mapPartitions gave an error record";
      if (member("errorMessage"))
        fault += fmt::format(": {}", nb::str(member("errorMessage")).c_str());
    } else if (!has_record) {
      fault = fmt::format(
          "The function of mapPartitions must give items such as "
          "{{'record': {{...}}, 'isError': False}}, not {}",
          Excerpt(nb::repr(item).c_str()));
    }
  }

  nb::object NextItem() {
    while (items_ || partition_ < input_->count()) {
      if (!items_) Start(partition_++);
      nb::object item = nb::steal(PyIter_Next(items_.get()));
      if (item) return item;
      if (PyErr_Occurred() != nullptr) throw nb::python_error();
      items_.reset();
    }
    return {};
  }

  void Start(int64_t partition) {
    // Python must not own the input: ending its pass waits for threads that may need the GIL.
    const nb::object read = nb::cpp_function(
        [partition, input = std::weak_ptr(input_), failure = input_failure_]() -> nb::object {
          try {
            const auto partitions = input.lock();
            return partitions ? partitions->Next(partition) : nb::none();
          } catch (const Error&) {
            *failure = std::current_exception();
            throw;
          }
        });
    items_ = HoldObject(nb::iter(nb::handle(function_.get())(first_ + partition, read)));
  }

  std::shared_ptr<PyObject> function_;
  std::shared_ptr<Partitions> input_;
  int first_;
  std::shared_ptr<std::exception_ptr> input_failure_ = std::make_shared<std::exception_ptr>();
  int64_t partition_ = 0;
  std::shared_ptr<PyObject> items_;
};

class MappedSource : public DerivedSource {
 public:
  MappedSource(const FramePtr& input, nb::handle function, int first)
      : DerivedSource(input->source().session(), MakeSchema(), {input}),
        function_(HoldObject(function)),
        first_(first) {}

  Recipe recipe() const override { return {"mapPartitions", "", function_}; }
  bool has_fixed_schema() const override { return false; }

  BatchStream Open(LeafScans& leaves) override {
    const FramePtr& input = inputs()[0];
    const int count = input->file_count().spread ? input->file_count().files : 1;
    const int64_t rows = count > 1 ? input->Count() : 0;
    const auto mapping = std::make_shared<MappedRows>(
        function_, std::make_shared<Partitions>(leaves.Open(input, Feed::kInOrder), count, rows),
        first_);
    return [mapping] { return Ready(mapping->Next()); };
  }

 private:
  std::shared_ptr<PyObject> function_;
  int first_;
};

}  // namespace

std::shared_ptr<Source> MappedPartitions(const FramePtr& input, nb::handle function, int first) {
  return std::make_shared<MappedSource>(input, function, first);
}

TransformPtr MakeRejectFaults() {
  return WithRecipe(std::make_shared<RejectFaults>(), "RejectFaults");
}

FramePtr MapPartitions(const FramePtr& input, nb::handle function) {
  return std::make_shared<Frame>(MappedPartitions(input, function, 0),
                                 std::vector{MakeRejectFaults()}, input->file_count());
}

}  // namespace mastic
