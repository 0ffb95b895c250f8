#include "engine/derived/relationalize.h"

#include <algorithm>
#include <numeric>

#include "base/hash.h"
#include "base/packing.h"
#include "engine/derived/frames.h"
#include "formats/reader.h"
#include "frame/value_hash.h"
#include "transforms/reshaping.h"

namespace mastic {
namespace {

/// The arrays that lead from the root to a table, each by its name in the table before.
using Route = std::vector<std::string>;

/// Flat rows that still hold their arrays, with the key that those will have in each row.
struct Level {
  Column rows;
  std::vector<int64_t> keys;
  /// The input's row that each comes from.
  std::vector<int32_t> origins;
};

Column LongColumn(const std::string& name, const std::vector<int64_t>& values) {
  Column column = MakeColumn(MakeField(name, Kind::kLong));
  std::ranges::copy(values, column.values.Extend<int64_t>(column.length = std::ssize(values)));
  return column;
}

int64_t AsKey(uint64_t hash) { return static_cast<int64_t>(hash >> 1); }

/// A row for each element, and one with only the key for an empty or missing array.
Level Descend(Level parent, const std::string& name) {
  Column& arrays = *FindChild(parent.rows, name);
  Level level;
  std::vector<int64_t> ids;
  std::vector<int32_t> elements;
  Column indexes = MakeColumn(MakeField("index", Kind::kInt));
  for (int64_t row = 0; row < arrays.length; ++row) {
    const int32_t count = arrays.Offset(row + 1) - arrays.Offset(row);
    for (int32_t i = 0; i < std::max(count, 1); ++i) {
      ids.push_back(parent.keys[row]);
      level.keys.push_back(AsKey(HashPair(parent.keys[row], i)));
      level.origins.push_back(parent.origins[row]);
      elements.push_back(count == 0 ? -1 : arrays.Offset(row) + i);
      count == 0 ? indexes.PushNulls(1) : indexes.Push(i);
    }
  }
  Column values = std::move(arrays.children[0]);
  if (values.length < std::ssize(elements)) values = TakeOrNull(values, std::move(elements));
  level.rows = Flattened(std::move(values), name + ".val", Flattening::kStructsAndChoices);
  level.rows.name.clear();
  level.rows.valid = {};
  level.rows.children.insert(level.rows.children.begin(), std::move(indexes));
  level.rows.children.insert(level.rows.children.begin(), LongColumn("id", ids));
  return level;
}

/// Hashes the records as they were read, since later steps may add what differs from pass to pass,
/// such as the time. A batch goes through all steps on one thread, which holds its hashes.
class HashRecords : public Transform {
 public:
  Projection Needs(const Projection& /*later*/) const override { return {}; }

  void Apply(Batch& batch, TaskLog& /*log*/) const override {
    if (batch.rows() == 0) return;
    positions_ = batch.positions;
    hashes_ = HashValues(batch.records, HashBytes(batch.origin->uri()));
    // A table's rows have keys, but no lasting positions.
    if (dynamic_cast<const ObjectReader*>(batch.origin) != nullptr)
      std::ranges::transform(hashes_, positions_, hashes_.begin(), HashPair);
  }

  /// For what has become of the last batch.
  static std::vector<int64_t> KeysOf(const Batch& batch) {
    std::vector<int64_t> keys(batch.rows());
    for (size_t row = 0, first = 0, record = 0; row < keys.size(); ++row) {
      // Rows that were exploded from one record share its position.
      if (batch.positions[row] != batch.positions[first]) first = row;
      while (positions_.at(record) != batch.positions[row]) ++record;
      keys[row] = AsKey(HashPair(hashes_[record], row - first));
    }
    return keys;
  }

 private:
  static inline thread_local std::vector<int64_t> positions_;
  static inline thread_local std::vector<uint64_t> hashes_;
};

/// Makes one table's rows from the input's batches, which must come in order.
class TableMaker {
 public:
  TableMaker(Route route, bool hashes_keys)
      : route_(std::move(route)), hashes_keys_(hashes_keys), last_keys_(route_.size() + 1) {}

  Level Reach(Batch& batch) {
    Level level{.keys =
                    hashes_keys_ ? HashRecords::KeysOf(batch) : std::vector<int64_t>(batch.rows())};
    level.origins.resize(batch.rows());
    std::iota(level.origins.begin(), level.origins.end(), 0);
    level.rows = Flattened(std::move(batch.records), "", Flattening::kStructsAndChoices);
    for (size_t depth = 0;; level = Descend(std::move(level), route_[depth++])) {
      if (!hashes_keys_) std::ranges::generate(level.keys, [&] { return ++last_keys_[depth]; });
      if (depth == route_.size()) return level;
    }
  }

  void Make(Batch& batch) {
    Level level = Reach(batch);
    for (Column& field : level.rows.children) {
      if (field.kind == Kind::kArray) field = LongColumn(field.name, level.keys);
    }
    batch.records = std::move(level.rows);
    std::vector<int64_t> positions(level.origins.size());
    std::ranges::transform(level.origins, positions.begin(),
                           [&](int32_t row) { return batch.positions[row]; });
    batch.positions = std::move(positions);
  }

 private:
  Route route_;
  bool hashes_keys_;
  std::vector<int64_t> last_keys_;
};

/// A table whose keys need no counting, as a step.
class TableStep : public Transform {
 public:
  TableStep(Route route, bool hashes_keys) : route_(std::move(route)), hashes_keys_(hashes_keys) {}

  Projection Needs(const Projection& /*later*/) const override { return {}; }
  void Apply(Batch& batch, TaskLog& /*log*/) const override {
    TableMaker(route_, hashes_keys_).Make(batch);
  }

 private:
  Route route_;
  bool hashes_keys_;
};

class CountedTable : public DerivedSource {
 public:
  CountedTable(const FramePtr& input, Route route)
      : DerivedSource(input->source().session(),
                      input->Then(std::make_shared<TableStep>(route, false))->EmptySchema(),
                      {input}),
        route_(std::move(route)) {}

  BatchStream Open(LeafScans& leaves) override {
    return [feed = std::shared_ptr(leaves.Open(inputs()[0], Feed::kInOrder)),
            maker = TableMaker(route_, false)]() mutable {
      std::optional<Batch> batch = feed->Next();
      if (batch) maker.Make(*batch);
      return Ready(std::move(batch));
    };
  }

 private:
  Route route_;
};

void AddRoutes(const Field& schema, const Route& route, std::vector<Route>& routes) {
  routes.push_back(route);
  Batch no_rows{MakeColumn(schema)};
  for (const Column& field : TableMaker(route, true).Reach(no_rows).rows.children) {
    if (field.kind != Kind::kArray) continue;
    Route longer = route;
    longer.push_back(field.name);
    AddRoutes(schema, longer, routes);
  }
}

}  // namespace

TransformPtr MakeHashRecords() {
  return WithRecipe(std::make_shared<HashRecords>(), "HashRecords");
}

TransformPtr MakeTableStep(const Route& route, bool hashes_keys) {
  return WithRecipe(std::make_shared<TableStep>(route, hashes_keys), "TableStep", route,
                    hashes_keys);
}

FramePtr WithOneSchema(const FramePtr& frame) {
  return frame->has_one_schema() ? frame : frame->Then(MakeConform(frame->SchemaForQueries()));
}

std::vector<std::pair<std::string, FramePtr>> Relationalize(const FramePtr& frame,
                                                            const std::string& root) {
  const bool is_bookmarked = std::ranges::any_of(frame->source().Leaves(), &Source::job);
  const bool is_computed = dynamic_cast<DerivedSource*>(&frame->source()) != nullptr;
  FramePtr input = WithOneSchema(frame);
  std::vector<Route> routes;
  AddRoutes(input->EmptySchema(), {}, routes);
  const bool has_keys = routes.size() > 1;
  if (has_keys && is_computed && is_bookmarked)
    throw Unsupported(
        "Relationalize cannot give lasting keys to bookmarked rows after a join, union, grouping "
        "or sort")
        .Hint("Relationalize first.");
  Source& source = frame->source();
  const bool hashes_keys = is_bookmarked || (source.session().cluster && source.has_positions() &&
                                             frame->WithLayout({})->PartitionCount() > 1);
  // Every table must see the same rows in one order, which no query or database promises.
  if (has_keys) input = hashes_keys ? input->WithFirst(MakeHashRecords()) : CachedFrame(input);
  std::vector<std::pair<std::string, FramePtr>> tables;
  tables.reserve(routes.size());
  for (const Route& route : routes) {
    tables.emplace_back(
        route.empty() ? root : root + "_" + route.back(),
        hashes_keys || !has_keys
            ? input->Then(MakeTableStep(route, has_keys))
            : std::make_shared<Frame>(std::make_shared<CountedTable>(input, route)));
  }
  return tables;
}

}  // namespace mastic
