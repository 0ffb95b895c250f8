#include "cluster/shipment.h"

#include <algorithm>
#include <ranges>

#include "base/packing.h"
#include "cluster/spark_rows.h"

namespace mastic {
namespace {

/// Each task writes its own files, so tasks are large: about 256 MB of text.
constexpr size_t kScanTasksPerShare = 64;

std::atomic<int64_t> last_id = 0;

class ReportedOrigin : public RowOrigin {
 public:
  explicit ReportedOrigin(const KeptRecord& record) : record_(record) {}
  const std::string& uri() const override { return record_.uri; }
  std::string Locate(int64_t /*position*/) const override {
    return record_.place.empty() ? record_.uri : record_.place;
  }
  BadRecord record() const { return {this, record_.position, record_.cause, record_.text}; }

 private:
  const KeptRecord& record_;
};

const SparkRows* AsDataFrame(const Frame& frame) {
  return dynamic_cast<const SparkRows*>(&frame.source());
}

int SharesOf(const Scan& scan, size_t slots) {
  const size_t waves = (scan.task_count() - 1) / (slots * kScanTasksPerShare) + 1;
  return static_cast<int>(scan.task_count() == 0
                              ? 1
                              : std::min({scan.task_count(), waves * slots, scan.most_shares()}));
}

}  // namespace

Shipment::Shipment(const Frame& frame, const ScanOf& scan_of, ErrorPolicy::Observer observer)
    : id_(++last_id) {
  Add(frame, {}, scan_of, std::move(observer));
}

void Shipment::Add(const Frame& frame, Branch above, const ScanOf& scan_of,
                   ErrorPolicy::Observer observer) {
  const auto* derived = dynamic_cast<const DerivedSource*>(&frame.source());
  Node& node = nodes_.emplace_back(frame, derived == nullptr ? &scan_of(frame.source()) : nullptr,
                                   std::make_unique<ErrorPolicy>(frame, std::move(observer)));
  above.insert(above.begin(), &node);
  for (const TransformPtr& step : frame.steps()) is_possible_ &= static_cast<bool>(step->recipe);
  if (derived != nullptr && derived->recipe()) {
    for (const FramePtr& input : derived->inputs()) Add(*input, above, scan_of, nullptr);
    return;
  }
  is_possible_ &= derived == nullptr ? node.scan->most_shares() > 0 : AsDataFrame(frame) != nullptr;
  branches_.push_back(std::move(above));
}

std::vector<const SparkRows*> Shipment::DataFrames() const {
  std::vector<const SparkRows*> found;
  for (const Branch& branch : branches_) {
    if (const SparkRows* rows = AsDataFrame(branch[0]->frame)) found.push_back(rows);
  }
  return found;
}

std::vector<FileCount> Shipment::MappedPartitions(const Branch& branch) {
  std::vector<FileCount> counts;
  for (const auto& [input, node] : std::views::pairwise(branch)) {
    const bool is_mapped =
        static_cast<const DerivedSource&>(node->frame.source()).recipe().function != nullptr;
    if (is_mapped && input->frame.file_count().files > 0)
      counts.push_back(input->frame.file_count());
  }
  return counts;
}

std::vector<int> Shipment::CountTasks(size_t slots, FileCount limit) const {
  int most = limit.files;
  int most_mapped = 0;
  for (const Branch& branch : branches_) {
    for (const FileCount mapped : MappedPartitions(branch)) {
      most = most == 0 ? mapped.files : std::min(most, mapped.files);
      most_mapped = std::max(most_mapped, mapped.files);
    }
  }
  const auto branches = static_cast<int>(branches_.size());
  // A task that has several partitions to map reads its rows twice, which a DataFrame's cannot be.
  if ((most > 0 && most < branches) || (most_mapped > most && !DataFrames().empty())) return {};
  std::vector<int> counts;
  for (const auto& [place, branch] : std::views::enumerate(branches_)) {
    const auto allowed = static_cast<int>(most * (place + 1) / branches - most * place / branches);
    const Scan* scan = branch[0]->scan;
    if (scan == nullptr) {
      counts.push_back(allowed);
    } else {
      counts.push_back(most == 0 ? SharesOf(*scan, slots)
                                 : std::min(allowed, SharesOf(*scan, slots)));
    }
  }
  return counts;
}

SparkJob Shipment::Job(size_t branch, const std::vector<int>& counts, int first_index,
                       const TaskGoal& goal) const {
  const Session& session = nodes_[0].frame.source().session();
  SparkJob job;
  Task task{.shipment = id_,
            .branch = branch,
            .s3_root = session.workspace.settings.s3_root,
            .keeps_bad_records = session.flags.keep_bad_records,
            .goal = goal,
            .first_index = first_index,
            .count = std::ranges::fold_left(counts, 0, std::plus())};
  const auto part_of = [&](const Recipe& recipe, bool keeps_bad_records) {
    if (recipe.function) job.functions.push_back(recipe.function);
    return TaskPart{recipe, recipe.function ? static_cast<int>(job.functions.size()) - 1 : -1,
                    keeps_bad_records};
  };
  for (const Node* node : branches_[branch]) {
    const Source& source = node->frame.source();
    const Recipe recipe =
        task.levels.empty() ? Recipe() : static_cast<const DerivedSource&>(source).recipe();
    TaskLevel& level = task.levels.emplace_back(part_of(recipe, source.keeps_bad_records));
    level.file_count = node->frame.file_count();
    for (const TransformPtr& step : node->frame.steps())
      level.steps.push_back(part_of(step->recipe, step->keeps_bad_records));
    job.partitions.spread |= level.file_count.spread;
  }
  const Node& first = *branches_[branch][0];
  const int count = counts[branch];
  if (first.scan == nullptr) {
    job.rows = AsDataFrame(first.frame)->rows();
    job.partitions.files = count;
    task.levels[0].source.recipe = {"stream", Pack(first.frame.source().EmptySchema())};
    job.tasks.push_back(Pack(task));
    return job;
  }
  const size_t total = first.scan->task_count();
  for (size_t share = 0; std::cmp_less(share, count); ++share) {
    task.levels[0].source.recipe =
        first.scan->Share(total * share / count, total * (share + 1) / count);
    job.tasks.push_back(Pack(task));
  }
  return job;
}

void Shipment::Receive(TaskResult result) {
  const auto [entry, is_new] = found_.try_emplace({result.branch, result.index});
  if (!is_new) return;
  const Branch& branch = branches_[result.branch];
  for (TaskResult::Level& level : result.levels) entry->second.push_back(std::move(level.findings));
  if (!result.from_source.empty()) branch[0]->scan->TakeFromExecutor(result.from_source);
  for (const KeptRecord& record : result.salvaged_records)
    branch[0]->frame.source().session().bad_records.Keep(ReportedOrigin(record).record());
  for (const auto& [node, level] : std::views::zip(branch, result.levels)) {
    for (const KeptRecord& record : level.bad_records)
      node->errors->Keep(record.stage, ReportedOrigin(record).record());
  }
}

PassResult Shipment::Conclude(bool is_reported) {
  std::map<const Node*, Findings> sums;
  for (const auto& [task, levels] : found_) {
    for (const auto& [node, findings] : std::views::zip(branches_[task.first], levels))
      sums[node].Add(findings);
  }
  PassResult result;
  for (const Node& node : std::views::reverse(nodes_)) {
    if (sums.contains(&node) || &node == &nodes_[0])
      result = ConcludePass(node.frame, node.scan, std::move(sums[&node]), is_reported);
  }
  return result;
}

}  // namespace mastic
