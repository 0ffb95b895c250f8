// Whole jobs on several threads, which give the sanitizers the engine itself to watch.

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "engine/connectors.h"
#include "engine/write.h"
#include "formats/compression.h"
#include "jobs/job_run.h"
#include "sql/result_text.h"
#include "sql/statements/statement.h"

namespace mastic {
namespace {

constexpr int kRowsPerFile = 40'000;

/// Stretches of one partition alternate with stretches that are spread over many.
int PartitionOf(int64_t id) { return static_cast<int>(id / 15'000 % 2 == 0 ? 0 : id % 200); }

class WholeJob : public testing::TestWithParam<const char*> {
 protected:
  ~WholeJob() override {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  void AddFile(const std::string& compression) {
    std::string lines;
    for (int i = 0; i < kRowsPerFile; ++i, ++rows_) {
      lines += fmt::format(R"({{"id":{0},"k":{1},"text":"{0:0{2}}"}})", rows_, PartitionOf(rows_),
                           rows_ % 400 + 1) +
               '\n';
    }
    Buffer packed;
    if (!compression.empty()) AppendCompressed(CompressionNamed(compression), lines, packed);
    std::filesystem::create_directories(folder_ + "/in");
    std::ofstream(fmt::format("{}/in/{:09}", folder_, rows_))
        << (compression.empty() ? lines : packed.view());
  }

  std::unique_ptr<JobRun> Start() const {
    auto run = std::make_unique<JobRun>(
        Settings{.home = folder_ + "/home", .resources = {5, size_t{64} << 20}}, "",
        std::vector<std::string>{"--job-bookmark-option", "job-bookmark-enable"});
    run->Recover();
    run->Init("job", {});
    return run;
  }

  void Deliver() const {
    const auto run = Start();
    Execute(run->sql(), "CREATE DATABASE IF NOT EXISTS db");
    const auto frame = run->Read({{"connection_type", "file"},
                                  {"format", "json"},
                                  {"context", "source"},
                                  {"options", Json::array({{{"paths", folder_ + "/in"}}})}});
    Json sink = {
        {"connection_type", "file"}, {"format", GetParam()}, {"database", "db"}, {"table", "t"}};
    sink["options"].push_back(
        {{"path", folder_ + "/out"}, {"partitionKeys", "k"}, {"enableUpdateCatalog", true}});
    Write(*frame->WithFileCount({1}), [&] { return OpenSink(run->session(), sink); }, "sink");
    run->Commit();
    EXPECT_EQ(run->Finish(std::nullopt), 0);
  }

  int64_t rows() const { return rows_; }

 private:
  std::string folder_ = testing::TempDir() + "mastic-" + RandomHex(12);
  int64_t rows_ = 0;
};

TEST_P(WholeJob, GivesEachPartitionItsRowsOnceAndInOrder) {
  AddFile("");
  Deliver();
  AddFile("gzip");
  Deliver();
  const auto run = Start();
  const Relation read = Execute(run->sql(), "SELECT id, k, cast(text AS int) FROM db.t").rows;
  std::map<int, std::vector<int64_t>> expected;
  for (int64_t id = 0; id < rows(); ++id) expected[PartitionOf(id)].push_back(id);
  std::map<int, std::vector<int64_t>> found;
  for (const Names& row : ResultCells(run->sql(), read, "")) {
    ASSERT_EQ(row[0], row[2]);
    found[std::stoi(row[1])].push_back(std::stoi(row[0]));
  }
  EXPECT_TRUE(found == expected);
}

INSTANTIATE_TEST_SUITE_P(Formats, WholeJob,
                         testing::Values("json", "csv", "parquet", "orc", "avro"));

}  // namespace
}  // namespace mastic
