#include "sql/planner/leaders.h"

#include <array>
#include <atomic>
#include <deque>
#include <mutex>

#include "base/hash.h"
#include "engine/pass.h"
#include "engine/session.h"
#include "eval/sort_keys.h"

namespace mastic {
namespace {

constexpr size_t kShards = 64;

struct OverBudget {};

/// The rows that are first in their partitions so far. Safe from several threads.
class Leaders : public Consumer {
 public:
  Leaders(std::vector<KeyColumn> keys, size_t partition_keys, size_t budget)
      : keys_(std::move(keys)), partition_keys_(partition_keys), budget_(budget) {}

  std::unique_ptr<Lane> NewLane() override { return std::make_unique<LeaderLane>(*this); }
  bool needs_order() const override { return false; }

  /// Once all rows are in: the next of the batches, with the rows that stayed first.
  PendingBatch Next() {
    if (given_ == 0) shards_.clear();
    if (given_ == held_.size()) return nullptr;
    return [&held = held_[given_++]] {
      Batch batch = std::move(held.batch);
      batch.Filter([&](int32_t row) { return held.leads[held.rows[row]] != 0; });
      return batch;
    };
  }

 private:
  struct Held {
    Batch batch;
    /// By the rows of the batch as it came, whether each is still first.
    std::vector<uint8_t> leads;
    /// Those of them that are kept.
    std::vector<int32_t> rows;
  };

  /// Followed by the bytes of its keys: the partition's, then the order's.
  struct Entry {
    uint8_t* leads;
    uint32_t size;
    uint32_t room;

    char* keys() { return reinterpret_cast<char*>(this + 1); }
  };

  struct Slot {
    uint32_t hash = 0;
    /// The entry's place in words, or 0.
    uint32_t place = 0;
  };

  /// The partitions of some hashes, in a table that is never more than half full.
  struct Shard {
    std::mutex mutex;
    std::vector<Slot> slots = std::vector<Slot>(16);
    Buffer entries;
    size_t count = 0;

    Entry& At(Slot slot) {
      return *reinterpret_cast<Entry*>(entries.As<uint64_t>() + slot.place - 1);
    }
    size_t bytes() const { return entries.capacity() + slots.size() * sizeof(Slot); }

    void MakeRoom(size_t more) {
      if ((count + more) * 2 <= slots.size()) return;
      for (const Slot slot :
           std::exchange(slots, std::vector<Slot>(std::bit_ceil((count + more) * 3)))) {
        size_t at = slot.hash;
        while (slot.place != 0 && slots[at & (slots.size() - 1)].place != 0) ++at;
        if (slot.place != 0) slots[at & (slots.size() - 1)] = slot;
      }
    }

    /// Keys end unmistakably, so an entry that starts with a partition's bytes is that partition's.
    void Offer(uint32_t hash, std::string_view keys, size_t partition_bytes, uint8_t& leads) {
      size_t at = hash & (slots.size() - 1);
      for (; slots[at].place != 0; at = (at + 1) & (slots.size() - 1)) {
        if (slots[at].hash != hash) continue;
        Entry& entry = At(slots[at]);
        const std::string_view known(entry.keys(), entry.size);
        if (!known.starts_with(keys.substr(0, partition_bytes))) continue;
        if (known.substr(partition_bytes) <= keys.substr(partition_bytes)) return;
        std::atomic_ref(*entry.leads).store(0, std::memory_order_relaxed);
        break;
      }
      count += slots[at].place == 0 ? 1 : 0;
      if (slots[at].place == 0 || At(slots[at]).room < keys.size()) {
        const size_t room = (keys.size() + 7) & ~size_t{7};
        slots[at] = {hash, static_cast<uint32_t>(entries.size() / 8 + 1)};
        entries.Extend(sizeof(Entry) + room);
        At(slots[at]).room = room;
      }
      Entry& entry = At(slots[at]);
      entry.leads = &(leads = 1);
      entry.size = keys.copy(entry.keys(), keys.size());
    }
  };

  class LeaderLane : public Lane {
   public:
    explicit LeaderLane(Leaders& leaders) : leaders_(leaders) {}
    size_t bytes() const override { return 0; }
    Delivery Take() override {
      return [] {};
    }

    void Add(Batch batch, TaskLog& /*log*/) override {
      Held& held = leaders_.NewHeld(batch.rows());
      MakeKeys(batch.records);
      int64_t grown = batch.rows() * 5;
      for (size_t i = 0; i < kShards; ++i)
        grown += Offer(leaders_.shards_[i], by_shard_.at(i), held);
      batch.Filter([&](int32_t row) {
        return std::atomic_ref(held.leads[row]).load(std::memory_order_relaxed) != 0 &&
               (held.rows.push_back(row), true);
      });
      grown += static_cast<int64_t>(ByteSize(batch.records)) + batch.rows() * 8;
      held.batch = std::move(batch);
      if (std::cmp_greater(leaders_.bytes_ += grown, leaders_.budget_)) throw OverBudget();
    }

   private:
    struct Candidate {
      uint32_t hash;
      int32_t row;
      uint32_t begin;
      uint32_t partition_bytes;
      uint32_t size;
    };

    void MakeKeys(const Column& records) {
      keys_.Clear();
      for (auto& candidates : by_shard_) candidates.clear();
      for (int32_t row = 0; row < records.length; ++row) {
        const auto begin = static_cast<uint32_t>(keys_.size());
        const auto append = [&](std::span<const KeyColumn> keys) {
          for (const KeyColumn& key : keys)
            AppendSortKey(records.children[key.place], row, key.descending, key.nulls_first, keys_);
          return static_cast<uint32_t>(keys_.size() - begin);
        };
        const uint32_t partition_bytes =
            append(std::span(leaders_.keys_).first(leaders_.partition_keys_));
        const uint64_t hash = HashBytes(keys_.view().substr(begin));
        by_shard_.at((hash >> 32) % kShards)
            .push_back({static_cast<uint32_t>(hash), row, begin, partition_bytes,
                        append(std::span(leaders_.keys_).subspan(leaders_.partition_keys_))});
      }
    }

    /// Gives how much the shard has grown. Its memory is fetched ahead, as few rows find it cached.
    int64_t Offer(Shard& shard, const std::vector<Candidate>& candidates, Held& held) const {
      const std::scoped_lock lock(shard.mutex);
      const size_t before = shard.bytes();
      shard.MakeRoom(candidates.size());
      const size_t mask = shard.slots.size() - 1;
      for (const Candidate& candidate : candidates)
        __builtin_prefetch(&shard.slots[candidate.hash & mask]);
      for (const Candidate& candidate : candidates) {
        const Slot slot = shard.slots[candidate.hash & mask];
        if (slot.place == 0) continue;
        __builtin_prefetch(&shard.At(slot));
        __builtin_prefetch(shard.At(slot).keys() + candidate.size);
      }
      for (const Candidate& candidate : candidates)
        shard.Offer(candidate.hash, keys_.view().substr(candidate.begin, candidate.size),
                    candidate.partition_bytes, held.leads[candidate.row]);
      if (shard.entries.size() >> 34 != 0) throw OverBudget();
      return static_cast<int64_t>(shard.bytes() - before);
    }

    Leaders& leaders_;
    Buffer keys_;
    std::array<std::vector<Candidate>, kShards> by_shard_;
  };

  Held& NewHeld(int64_t rows) {
    const std::scoped_lock lock(mutex_);
    return held_.emplace_back(Held{.leads = std::vector<uint8_t>(rows)});
  }

  std::vector<KeyColumn> keys_;
  size_t partition_keys_;
  size_t budget_;
  std::atomic<int64_t> bytes_ = 0;
  std::deque<Shard> shards_ = std::deque<Shard>(kShards);
  std::mutex mutex_;
  std::deque<Held> held_;
  size_t given_ = 0;
};

class LeadersSource : public DerivedSource {
 public:
  LeadersSource(const FramePtr& input, const FramePtr& otherwise, std::vector<KeyColumn> keys,
                size_t partition_keys)
      : DerivedSource(input->source().session(), input->EmptySchema(), {input, otherwise}),
        keys_(std::move(keys)),
        partition_keys_(partition_keys) {}

  BatchStream Open(LeafScans& leaves) override {
    const Frame& input = *inputs()[0];
    try {
      auto leaders =
          std::make_shared<Leaders>(keys_, partition_keys_, session().resources().query_bytes());
      auto scan = leaves.Of(input.source());
      RunPass(input, *scan,
              {.consumer = leaders.get(), .label = "reading " + input.source().name()});
      return [leaders, scan] { return leaders->Next(); };
    } catch (const OverBudget&) {
      ReturnFreedBuffers();
      return [feed = std::shared_ptr(leaves.Open(inputs()[1], Feed::kAnyOrder))] {
        return Ready(feed->Next());
      };
    }
  }

 private:
  std::vector<KeyColumn> keys_;
  size_t partition_keys_;
};

}  // namespace

FramePtr LeadersFrame(const FramePtr& input, std::vector<KeyColumn> keys, size_t partition_keys,
                      const FramePtr& otherwise) {
  return std::make_shared<Frame>(
      std::make_shared<LeadersSource>(input, otherwise, std::move(keys), partition_keys));
}

}  // namespace mastic
