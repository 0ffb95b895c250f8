#pragma once

#include <memory>

#include "base/json.h"
#include "engine/frame.h"
#include "engine/sink.h"

namespace mastic {

// A request is a script's call, as JSON. It has:
//   connection_type, format        for from_options; or
//   database, table                for from_catalog, or beside the former for setCatalogInfo
//   options                        a list of dictionaries, the later winning
//   context                        the transformation_ctx
//   predicate                      the push_down_predicate
//   frame_name                     for a frame of a collection, which names its folder or table
//   overwrite                      true to replace a database's table

/// Makes the source. If it is bookmarked, the session's next commit covers it.
std::shared_ptr<Source> OpenSource(Session& session, const Json& request);

std::shared_ptr<Source> EmptySource(Session& session);

std::unique_ptr<Sink> OpenSink(Session& session, const Json& request);

/// A connection of the catalog, as extract_jdbc_conf gives it.
std::map<std::string, std::string> JdbcConf(Session& session, const std::string& connection);

/// Whether the table that a request for a database names exists.
bool DatabaseHasTable(Session& session, const Json& request);

}  // namespace mastic
