#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/buffer.h"
#include "base/options.h"
#include "base/recipe.h"
#include "frame/batch.h"
#include "storage/store.h"

namespace mastic {

// Writing has three steps, so that only the last, which copies bytes, is serial for a file:
// rows are added to pieces, pieces are encoded into a block, and blocks are appended to a file.

/// Rows bound for one file. A format fills `text` or `records`.
struct Piece {
  Buffer text;
  Column records;
  /// How many rows `text` has, for a format that must know.
  int64_t text_rows = 0;

  size_t bytes() const { return text.size() + ByteSize(records); }
};

/// Encoded rows: a run of text, or a row group.
class Block {
 public:
  virtual ~Block() = default;
};

struct BytesBlock : Block {
  Buffer bytes;
};

Buffer JoinTexts(std::vector<Piece> pieces);

/// One output file. One thread at a time.
class FileWriter {
 public:
  virtual ~FileWriter() = default;
  virtual void Append(Block& block) = 0;
  /// Writes whatever ends the file.
  virtual void Finish() = 0;
};

/// Writes BytesBlocks between a header and a footer, which must outlive it.
std::unique_ptr<FileWriter> MakeBytesWriter(StagedFile& file, std::string_view header,
                                            std::string_view footer);

/// Writes the files of one write. Safe from several threads.
class FileEncoder {
 public:
  virtual ~FileEncoder() = default;
  /// Adds row `i` of the batch to `pieces[piece_of_row[i]]`.
  virtual void Add(const Batch& batch, RowList piece_of_row,
                   std::span<Piece* const> pieces) const = 0;
  virtual std::unique_ptr<Block> Encode(std::vector<Piece> pieces) const = 0;
  /// `file` must outlive the writer.
  virtual std::unique_ptr<FileWriter> Open(StagedFile& file) const = 0;
  /// The options without which what has been added so far does not read back.
  virtual std::map<std::string, std::string> ReadOptions() const { return {}; }
};

struct WriteTraits {
  /// Such as "json" or "parquet".
  std::string classification;
  /// What a file's name ends with.
  std::string suffix;
  /// The same where Spark names it.
  std::string spark_suffix;
  /// Whether every batch must first be cast to one schema.
  bool needs_schema = false;
  /// Whether values are stored by column. Such a format is best given many rows at a time.
  bool columnar = false;
  /// How many bytes of pieces make a good block.
  size_t block_bytes = 0;
};

/// A file format with its options set.
class WriteFormat {
 public:
  virtual ~WriteFormat() = default;
  virtual WriteTraits traits() const = 0;
  /// The type in which the files hold values of `type`.
  virtual Field StoredType(Field type) const { return type; }
  /// `schema` matters only if the format needs one.
  virtual std::unique_ptr<FileEncoder> MakeEncoder(const Field& schema) const = 0;

  Recipe recipe;
};

std::unique_ptr<WriteFormat> MakeWriteFormat(const std::string& format, const Options& options);
std::unique_ptr<WriteFormat> RemakeWriteFormat(const Recipe& recipe);

}  // namespace mastic
