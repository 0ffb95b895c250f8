#include "sql/io/file_listing.h"

#include <filesystem>
#include <ranges>

#include "base/parallel.h"
#include "base/text.h"
#include "catalog/partition_path.h"
#include "engine/files/purges.h"
#include "formats/spark/spark_values.h"
#include "storage/glob.h"
#include "storage/uri.h"
#include "storage/wildcards.h"

namespace mastic {
namespace {

/// A folder without files exists only locally, or as what an empty write leaves.
bool IsEmptyFolder(Workspace& workspace, const std::string& path) {
  const std::string uri = NormalUri(path);
  if (HasWildcards(uri)) return false;
  return IsS3(uri) ? workspace.storage.For(uri).Stat(uri + "/_SUCCESS").has_value()
                   : std::filesystem::is_directory(uri);
}

std::function<bool(const ObjectInfo&)> FileFilter(const Options& options) {
  const auto time = [&](const char* name, int64_t otherwise) {
    const auto given = ParseSqlTimestamp(options.Text(name));
    if (options.Has(name) && !given)
      throw BadQuery("The option {} must be a time such as 2024-05-06T07:08:09", name);
    return given ? given->InstantIn(TimeZone::Named(options.Text("timeZone", "UTC"))) : otherwise;
  };
  return [glob = Glob(options.Text("pathGlobFilter", "*")), after = time("modifiedAfter", -kNoEnd),
          before = time("modifiedBefore", kNoEnd)](const ObjectInfo& file) {
    const std::string name = file.uri.substr(file.uri.rfind('/') + 1);
    return file.modified_micros > after && file.modified_micros < before && glob.Matches(name);
  };
}

}  // namespace

FileListing ListFiles(Session& session, const Names& paths, const Options& options) {
  std::vector<std::vector<FoundFile>> by_path(paths.size());
  ParallelFor(paths.size(), session.resources().request_threads(/*moves_little=*/true),
              [&](size_t i) {
                by_path[i] = FindFiles(session.workspace.storage, paths[i]);
                if (by_path[i].empty() && !IsEmptyFolder(session.workspace, paths[i]))
                  throw BadQuery("[PATH_NOT_FOUND] Path does not exist: {}", paths[i]);
              });
  const bool recursive = options.Flag("recursiveFileLookup");
  const std::string base = options.Has("basePath") ? NormalUri(options.Text("basePath")) : "";
  const auto passes = FileFilter(options);
  FileListing listing;
  std::string first_uri;
  int64_t passed_over = 0;
  for (auto& [file, root_size] : by_path | std::views::join) {
    if (!passes(file) || session.purges->Hides(file.uri)) continue;
    session.purges->NoteRead(FolderOf(file.uri));
    if (!base.empty() && !file.uri.starts_with(base + "/"))
      throw BadQuery("The basePath {} does not hold {}", base, file.uri);
    const std::string_view folder = FolderOf(file.uri);
    const size_t start = std::min(base.empty() ? root_size : base.size(), folder.size());
    Names keys;
    Names values;
    for (const std::string& name :
         recursive || start == folder.size() ? Names() : SplitText(folder.substr(start + 1), '/')) {
      if (auto partition = ParsePartitionFolder(name)) {
        keys.push_back(std::move(partition->first));
        values.push_back(std::move(partition->second));
      }
    }
    if (!recursive && keys.empty() && folder.size() > root_size) {
      ++passed_over;
      continue;
    }
    if (first_uri.empty()) std::tie(first_uri, listing.keys) = std::pair(file.uri, keys);
    if (!std::ranges::equal(keys, listing.keys, EqualsIgnoringCase)) {
      throw BadQuery("[CONFLICTING_PARTITION_COLUMN_NAMES] {} and {} are not partitioned alike",
                     first_uri, file.uri)
          .Hint("Read the folders one by one, or set recursiveFileLookup to leave out their keys.");
    }
    if (listing.folders.empty() || listing.folders.back().values != values)
      listing.folders.push_back({std::move(values), {}});
    listing.folders.back().files.push_back(std::move(file));
  }
  if (passed_over > 0)
    session.report.Note(fmt::format(
        "{} in subfolders of {} went unread; the option recursiveFileLookup reads them.",
        Counted(passed_over, "file"), paths[0]));
  return listing;
}

Field InferKeyType(const FileListing& listing, size_t key) {
  Field type;
  for (const FileListing::Folder& folder : listing.folders) {
    const std::string& text = folder.values[key];
    Field own = Scalar(Kind::kString);
    if (text == kNullPartition) {
      own.kind = Kind::kNull;
    } else if (const auto whole = ParseJavaInteger(text)) {
      own.kind = *whole == static_cast<int32_t>(*whole) ? Kind::kInt : Kind::kLong;
    } else if (ParseJavaFloating<double>(text)) {
      own = text.find_first_not_of("+-0123456789") == std::string::npos ? TypeOfHugeInteger(text)
                                                                        : Scalar(Kind::kDouble);
    } else if (text.size() == 10 && text[7] == '-' && ParseSqlDate(text)) {
      own.kind = Kind::kDate;
    } else if (text.size() >= 19 && text[10] == ' ' &&
               text.find_first_not_of("0123456789-: .") == std::string::npos &&
               ParseSqlTimestamp(text)) {
      own.kind = Kind::kTimestamp;
    }
    // A double would lose digits of these.
    const auto kinds = std::minmax({type.kind, own.kind});
    const bool loses_digits = kinds == std::pair(Kind::kLong, Kind::kDouble) ||
                              kinds == std::pair(Kind::kDouble, Kind::kDecimal);
    type = loses_digits ? Scalar(Kind::kString) : WiderInferredType(type, own);
  }
  return type;
}

}  // namespace mastic
