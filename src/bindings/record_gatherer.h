#pragma once

#include <nanobind/nanobind.h>

#include <array>
#include <memory>

#include "frame/column.h"

namespace mastic {

/// Where a callback's result had its place in the input, if it had one.
struct FormerValue {
  const Column* column = nullptr;
  int64_t row = 0;
};

/// Gathers the Python values at one path of records into a column that has their own types. Where
/// Python has one class for several types, a value keeps that of the one whose place it takes, if
/// that can hold it. Needs the GIL.
class RecordGatherer {
 public:
  /// `fault` is set to why a value cannot be stored, and the value becomes null.
  RecordGatherer(std::string name, std::string& fault, int depth = 0)
      : name_(std::move(name)), fault_(fault), depth_(depth) {}

  /// Rows must rise. Those that are left out are absent.
  void Set(int64_t row, nanobind::handle value, FormerValue former);
  Column Finish(int64_t length);
  /// The same for dicts that are records: a row that was left out has no fields.
  Column FinishRecords(int64_t length) {
    Column records = Finish(length);
    records.kind = Kind::kStruct;
    records.valid = records.present = {};
    return records;
  }

 private:
  struct Member;

  /// The column for values of this kind, filled up to `row`.
  Column& At(Kind kind, int64_t row);
  void SetScalar(int64_t row, nanobind::handle value, Kind kind, const Column* former);
  void SetFields(int64_t row, nanobind::handle dict, FormerValue former);
  void SetElements(int64_t row, nanobind::handle value, Kind kind, FormerValue former);
  Member& MemberFor(nanobind::handle key, size_t guess);

  std::string name_;
  std::string& fault_;
  int depth_;
  int64_t next_row_ = 0;
  Bitmap present_;
  /// By kind. Those of nested values get their children at the end.
  std::array<std::unique_ptr<Column>, static_cast<size_t>(Kind::kChoice)> columns_;
  /// An array's elements, then a map's keys and values, and how many each has.
  std::array<std::unique_ptr<RecordGatherer>, 3> items_;
  std::array<int32_t, 3> item_counts_{};
  std::vector<std::shared_ptr<Member>> members_;
  nanobind::object member_places_;
};

}  // namespace mastic
