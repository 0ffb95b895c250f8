// Transforms that choose rows without a callback.

#include <algorithm>
#include <compare>

#include "base/error.h"
#include "base/hash.h"
#include "base/packing.h"
#include "base/text.h"
#include "frame/cast.h"
#include "transforms/fields.h"
#include "transforms/transform.h"

namespace mastic {
namespace {

/// The type in which values of `column` are compared with `constant`.
Field ComparedAs(const Column& column, const Column& constant) {
  if (IsNumber(constant.kind) && (IsNumber(column.kind) || column.kind == Kind::kString)) {
    if (IsInteger(column.kind) && IsInteger(constant.kind)) return MakeField("", Kind::kLong);
    return MakeField("", column.kind == Kind::kFloat ? Kind::kFloat : Kind::kDouble);
  }
  if (IsNumber(column.kind)) return MakeField("", Kind::kDouble);
  return MakeField("", column.kind == Kind::kString ? constant.kind : column.kind);
}

std::partial_ordering Compare(const Column& column, int64_t row, const Column& constant) {
  if (IsBytes(column.kind)) return column.Bytes(row) <=> constant.Bytes(0);
  if (IsFloating(column.kind)) return column.Floating(row) <=> constant.Floating(0);
  return column.Integer(row) <=> constant.Integer(0);
}

bool Holds(std::string_view operation, std::partial_ordering order) {
  if (operation == "!=") return std::is_neq(order);
  return (std::is_lt(order) && operation.front() == '<') ||
         (std::is_gt(order) && operation.front() == '>') ||
         (std::is_eq(order) && operation.back() == '=');
}

void MarkPassing(const Column& column, const Comparison& comparison, std::vector<char>& passes) {
  if (column.kind == Kind::kChoice) {
    for (const Column& alternative : column.children) MarkPassing(alternative, comparison, passes);
  }
  if (IsNested(column.kind) || column.kind == Kind::kNull) return;
  const Field type = ComparedAs(column, comparison.constant);
  CastLosses losses;
  const Column constant = Cast(comparison.constant, type, losses);
  if (constant.IsNull(0)) return;
  const Column values = Cast(column, type, losses);
  values.valid.ForEachSet(values.length, [&](int64_t row) {
    passes[row] = static_cast<char>(Holds(comparison.operation, Compare(values, row, constant)));
  });
}

class SplitRows : public Transform {
 public:
  SplitRows(std::vector<Comparison> comparisons, bool matching)
      : comparisons_(std::move(comparisons)), matching_(matching) {
    for (const Comparison& comparison : comparisons_) {
      if (!IsAmong(comparison.operation, "= == != < <= > >="))
        throw BadInput("SplitRows has no operator {}", Excerpt(comparison.operation))
            .Hint("The operators are =, !=, <, <=, > and >=.");
      paths_.push_back(ParseNestedPath(comparison.path));
    }
  }

  Projection Needs(const Projection& later) const override { return WholeFields(later, paths_); }

  void Apply(Batch& batch, TaskLog& log) const override {
    RemarkOnCase(batch.records, paths_, log.tally);
    std::vector<char> kept(batch.rows(), 1);
    for (size_t i = 0; i < paths_.size(); ++i) {
      std::vector<char> passes(batch.rows());
      ForEachField(batch.records, paths_[i], [&](Column& parent, size_t place) {
        RequireOnePerRecord(batch.records, parent, "SplitRows", comparisons_[i].path);
        MarkPassing(parent.children[place], comparisons_[i], passes);
      });
      std::ranges::transform(kept, passes, kept.begin(), std::bit_and<>());
    }
    if (!matching_) std::ranges::transform(kept, kept.begin(), std::logical_not<>());
    KeepRows(batch, kept);
  }

 private:
  std::vector<Comparison> comparisons_;
  std::vector<FieldPath> paths_;
  bool matching_;
};

class Sample : public Transform {
 public:
  explicit Sample(double share) : share_(share) {}

  Projection Needs(const Projection& later) const override { return WholeFields(later); }

  void Apply(Batch& batch, TaskLog& log) const override {
    if (batch.rows() == 0) return;
    int64_t& seen = log.rows_numbered[reinterpret_cast<intptr_t>(this)];
    std::vector<char> kept(batch.rows());
    for (char& flag : kept)
      flag = static_cast<char>(static_cast<double>(HashPair(log.task, seen++) >> 11) * 0x1p-53 <
                               share_);
    KeepRows(batch, kept);
  }

 private:
  double share_;
};

class Threshold : public Transform {
 public:
  explicit Threshold(ErrorLimits limits) : limits_(limits) {
    if (limits.stage < 0 || limits.total < 0) throw BadInput("A threshold cannot be negative");
  }

  Projection Needs(const Projection& later) const override { return later; }
  void Apply(Batch& /*batch*/, TaskLog& /*log*/) const override {}
  const ErrorLimits* error_limits() const override { return &limits_; }

 private:
  ErrorLimits limits_;
};

}  // namespace

TransformPtr MakeThreshold(ErrorLimits limits) {
  return WithRecipe(std::make_shared<Threshold>(limits), "Threshold", limits);
}

TransformPtr MakeSplitRows(const std::vector<Comparison>& comparisons, bool matching) {
  return WithRecipe(std::make_shared<SplitRows>(comparisons, matching), "SplitRows", comparisons,
                    matching);
}

TransformPtr MakeSample(double share) { return std::make_shared<Sample>(share); }

}  // namespace mastic
