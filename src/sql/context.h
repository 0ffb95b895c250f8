#pragma once

#include <map>
#include <mutex>

#include "eval/settings.h"
#include "sql/relation.h"

namespace mastic {

class QueryEngine;

/// What a SparkSession or one of Athena's queries has: settings, temporary views and the user's
/// functions. Safe from several threads. The session must outlive it.
class SqlContext {
 public:
  SqlContext(Session& session, Dialect dialect);

  Session& session() const { return session_; }
  Catalog& catalog() const { return *session_.workspace.catalog; }
  const std::shared_ptr<QueryEngine>& engine() const { return engine_; }
  SettingsPtr settings() const;

  /// Sets one of Spark's keys, or with no value unsets it. Those that would change results in a
  /// way that we cannot follow are refused.
  void Set(const std::string& key, const std::optional<std::string>& value);
  /// Some keys have a value even if they were never set.
  std::optional<std::string> Get(const std::string& key) const;
  std::map<std::string, std::string> AllSet() const;

  void UseDatabase(const std::string& name, bool must_exist = true);
  void AddFunction(const std::string& name, std::shared_ptr<const Callback> function);

  /// A global view's name starts with "global_temp.".
  void AddView(const std::string& name, Relation view, bool replaces);
  std::optional<Relation> FindView(const std::string& name) const;
  bool DropView(const std::string& name);
  Names ViewNames() const;

 private:
  void Change(const std::function<void(SqlSettings&)>& change);

  Session& session_;
  std::shared_ptr<QueryEngine> engine_;
  mutable std::mutex mutex_;
  SettingsPtr settings_;
  std::map<std::string, std::string> values_;
  std::map<std::string, Relation> views_;
};

}  // namespace mastic
