#pragma once

#include <memory>
#include <string>
#include <vector>

#include "frame/column.h"

namespace mastic {

struct Term;

/// What stands for a null or empty value, in a folder's name and in the catalog.
inline constexpr std::string_view kNullPartition = "__HIVE_DEFAULT_PARTITION__";

inline constexpr size_t kMaxGlueExpression = 2048;

/// The texts from one to another, both included. By default, all.
struct TextRange {
  std::string least;
  std::string greatest = "\xFF";
};

/// A test on the values of a table's partition keys. With nothing added, all partitions pass.
class PartitionFilter {
 public:
  /// `keys` have their declared types.
  explicit PartitionFilter(Field keys);

  /// Glue's push_down_predicate, in Spark SQL. A blank text adds nothing.
  void AddSparkPredicate(const std::string& predicate);
  /// The Expression of GetPartitions. As in Glue, a string key is never null there.
  void AddGlueExpression(const std::string& expression);
  /// The text that each key must have; "" for any.
  void AddValues(const std::vector<std::string>& values);
  /// Takes from a query's tests those that need only the keys, whose columns have `ids`.
  void AddTests(const std::vector<std::shared_ptr<const Term>>& tests,
                const std::vector<int64_t>& ids);

  const Field& keys() const { return keys_; }
  bool passes_all() const { return tests_.empty(); }

  /// Sorted ranges, apart from one another, that hold this key's text in every partition that
  /// passes.
  std::vector<TextRange> RangesOf(size_t key) const;
  /// The rows that pass, of a string column for each key.
  std::vector<int32_t> Passing(const std::vector<Column>& values) const;
  /// The filter with just the tests that need no other key, on a table that has no other.
  PartitionFilter OnKey(size_t key) const;

 private:
  struct Test {
    std::shared_ptr<const Term> term;
    std::vector<int64_t> ids;
    bool keeps_null_text = false;
  };

  void AddText(const std::string& text, bool is_glue);

  Field keys_;
  std::vector<Test> tests_;
};

}  // namespace mastic
