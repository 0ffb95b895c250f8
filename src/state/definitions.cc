#include "state/definitions.h"

#include "state/request.h"

namespace mastic {

void Definitions::Create(const std::string& name, const Json& document) {
  if (Find(name)) throw AlreadyExists("The {} {} already exists", kind_, name);
  Put(name, document);
}

void Definitions::Put(const std::string& name, const Json& document) {
  transaction_.Execute(
      "INSERT INTO definitions (kind, name, document) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET "
      "document = excluded.document",
      kind_, name, document.dump());
}

std::optional<Json> Definitions::Find(const std::string& name) {
  const auto text = transaction_.Value<std::string>(
      "SELECT document FROM definitions WHERE kind = ? AND name = ?", kind_, name);
  return text.empty() ? std::nullopt : std::optional<Json>(std::in_place, Json::parse(text));
}

Json Definitions::Get(const std::string& name) {
  if (auto document = Find(name)) return std::move(*document);
  const Error error = NotFound("The {} {} is not in the catalog", kind_, name);
  if (kind_ == "database") throw error.Hint("Create it with: mastic database create " + name);
  throw kind_ == "connection" ? error.Hint("Add it with: mastic connection add") : error;
}

void Definitions::Delete(const std::string& name) {
  transaction_.Execute("DELETE FROM definitions WHERE kind = ? AND name = ?", kind_, name);
}

void Definitions::Visit(const std::string& after,
                        const std::function<bool(const std::string&, Json)>& visit) {
  auto rows = transaction_.Query(
      "SELECT name, document FROM definitions WHERE kind = ? AND name > ? ORDER BY name", kind_,
      after);
  while (rows.executeStep() && visit(rows.getColumn(0), Json::parse(rows.getColumn(1).getText()))) {
  }
}

Json Definitions::Tags(const std::string& name) {
  Get(name);
  return Json::parse(transaction_.Value<std::string>(
      "SELECT tags FROM definitions WHERE kind = ? AND name = ?", kind_, name));
}

void Definitions::SetTags(const std::string& name, const Json& tags) {
  constexpr size_t kMostTags = 50;
  Get(name);
  CheckTexts(tags, "Tags");
  if (tags.size() > kMostTags) throw BadInput("A {} may have at most {} tags", kind_, kMostTags);
  for (const auto& [key, value] : tags.items()) {
    if (key.empty() || key.size() > 128 || value.get<std::string>().size() > 256)
      throw BadInput("A tag's key must have 1 to 128 characters, and its value at most 256");
  }
  transaction_.Execute("UPDATE definitions SET tags = ? WHERE kind = ? AND name = ?", tags.dump(),
                       kind_, name);
}

}  // namespace mastic
