#pragma once

#include <functional>
#include <optional>

#include "engine/deputy.h"
#include "engine/files/output_files.h"

namespace mastic {

/// Where the files of one write go, and which rows each gets.
struct FileLayout {
  StagingArea area;
  /// As in FileSinkSettings.
  std::vector<std::string> partition_keys;
  std::string file_key;
  bool as_spark = false;
  /// That of the files, if the format needs one.
  std::optional<Field> schema;
  FileCount file_count;
  int first_number = 0;

  void serialize(auto& archive) {
    archive(area, partition_keys, file_key, as_spark, schema, file_count);
  }
};

/// Files that are closed, and not yet published.
struct ClosedFiles {
  std::vector<StagedReceipt> receipts;
  /// Those that have files, sorted.
  std::vector<std::vector<std::string>> partitions;
  /// See FileEncoder::ReadOptions().
  std::map<std::string, std::string> read_options;

  void Add(ClosedFiles others);
  void serialize(auto& archive) { archive(receipts, partitions, read_options); }
};

/// Turns rows into staged files.
class FileStaging : public Consumer {
 public:
  /// `announce` is told each file's URI before it is staged.
  FileStaging(Session& session, const WriteFormat& format, FileLayout layout,
              std::function<void(const std::string&)> announce);

  std::unique_ptr<Lane> NewLane() override;
  bool needs_order() const override;
  size_t Threads(size_t for_source) const override;
  void Work(bool is_helped) override { files_.Work(is_helped); }

  std::unique_ptr<StagedFile> Stage(const std::string& uri);
  /// If it `needs_file` and has had no rows, it writes a file without any.
  ClosedFiles Close(bool needs_file);

  const FileLayout& layout() const { return layout_; }
  Store& store() const { return store_; }
  const FileEncoder& encoder() const { return *encoder_; }

 private:
  OutputFiles::Limits Limits() const;
  std::string UriOf(const Destination& destination, int number) const;

  Session& session_;
  WriteTraits traits_;
  FileLayout layout_;
  std::function<void(const std::string&)> announce_;
  Store& store_;
  std::unique_ptr<FileEncoder> encoder_;
  OutputFiles files_;
};

Delegation DelegateFiles(const WriteFormat& format, const FileLayout& layout);
std::unique_ptr<Deputy> MakeFileDeputy(Session& session, const Recipe& recipe, TaskPlace place);

/// For local files that the driver has and an executor does not.
Error NotShared(const std::string& uri);

}  // namespace mastic
