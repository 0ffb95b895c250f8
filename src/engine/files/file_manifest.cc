#include "engine/files/file_manifest.h"

#include <nlohmann/json.hpp>

#include "base/text.h"

namespace mastic {

Json FileManifest(const StagingArea& area, const std::vector<StagedReceipt>& files,
                  const std::optional<TableUpdate>& update,
                  const std::vector<std::string>& overwritten) {
  Json manifest = {
      {"kind", "files"}, {"root", area.root}, {"id", area.id}, {"files", Json::array()}};
  for (const StagedReceipt& file : files)
    manifest["files"].push_back({{"uri", file.uri}, {"token", file.token}});
  if (area.is_shared) manifest["shared"] = true;
  if (update) manifest["table"] = UpdateToJson(*update);
  if (!overwritten.empty()) manifest["overwritten"] = overwritten;
  return manifest;
}

bool IsFileManifest(const Json& manifest) { return manifest.at("kind") == "files"; }

StagingArea AreaOf(const Json& manifest) {
  return {manifest.at("root"), manifest.at("id"), manifest.value("shared", false)};
}

int64_t PublishFiles(Session& session, const Json& manifest) {
  const StagingArea area = AreaOf(manifest);
  std::vector<StagedReceipt> files;
  for (const Json& file : manifest.at("files")) files.push_back({file.at("uri"), file.at("token")});
  Store& store = session.workspace.storage.For(area.root);
  store.Publish(area, files);
  UpdateResult result;
  if (manifest.contains("table")) {
    const TableUpdate update = UpdateFromJson(manifest["table"]);
    result = ApplyUpdate(*session.workspace.catalog, update);
    if (!result.changes.empty())
      session.report.Note(
          fmt::format("{}.{}: {}.", update.database, update.table, Join(result.changes, "; ")));
  }
  if (manifest.contains("overwritten")) store.Remove(area.root, manifest["overwritten"]);
  try {
    if (area.is_shared) store.Discard(area, {});
  } catch (const Error& error) {
    session.report.Note(fmt::format("What lost tasks had staged is left: {}", error.what()));
  }
  return result.partitions_added;
}

void DiscardFiles(Session& session, const Json& manifest,
                  const std::vector<std::string>& staged_uris) {
  const StagingArea area = AreaOf(manifest);
  session.workspace.storage.For(area.root).Discard(area, staged_uris);
}

}  // namespace mastic
