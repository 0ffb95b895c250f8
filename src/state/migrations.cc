#include "state/migrations.h"

#include <array>

namespace mastic {
namespace {

// Times are microseconds since 1970. Documents are JSON in the shapes of the Glue API.
constexpr std::string_view kFormat1 = R"sql(
-- Databases, connections, jobs, crawlers, classifiers, triggers and work groups.
CREATE TABLE definitions (
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  document TEXT NOT NULL,
  tags TEXT NOT NULL DEFAULT '{}',
  PRIMARY KEY (kind, name));
CREATE TABLE tables (
  id INTEGER PRIMARY KEY,
  database_name TEXT NOT NULL,
  name TEXT NOT NULL,
  document TEXT NOT NULL,
  indexes TEXT NOT NULL DEFAULT '{}',
  UNIQUE (database_name, name));
-- Those before the current one.
CREATE TABLE table_versions (
  table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
  version INTEGER NOT NULL,
  document TEXT NOT NULL,
  PRIMARY KEY (table_id, version));
-- These two hold documents in pieces: members as JSON text, with a comma before each.
CREATE TABLE descriptors (
  id INTEGER PRIMARY KEY,
  table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
  hash INTEGER NOT NULL,
  uses INTEGER NOT NULL DEFAULT 0,
  columns TEXT NOT NULL,
  others TEXT NOT NULL);
CREATE INDEX descriptors_by_hash ON descriptors (table_id, hash);
CREATE TABLE partitions (
  table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
  key TEXT NOT NULL,  -- See PartitionKey().
  descriptor INTEGER NOT NULL,  -- 0 for none.
  location TEXT NOT NULL,
  members TEXT NOT NULL,
  PRIMARY KEY (table_id, key)) WITHOUT ROWID;

-- The texts that each key has had, by its place.
CREATE TABLE partition_values (
  table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
  place INTEGER NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (table_id, place, value)) WITHOUT ROWID;

-- What crawls have found in files, in bundles by the path that was crawled.
CREATE TABLE surveys (
  path TEXT NOT NULL,
  settings TEXT NOT NULL,
  files BLOB NOT NULL,
  facts TEXT NOT NULL,
  PRIMARY KEY (path, settings));

-- Runs of jobs, crawls and queries; see RunRecord.
CREATE TABLE runs (
  sequence INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  owner TEXT NOT NULL,
  setting TEXT NOT NULL,
  state TEXT NOT NULL,
  started INTEGER NOT NULL,
  ended INTEGER,
  phase INTEGER NOT NULL,
  arguments TEXT NOT NULL,
  request TEXT NOT NULL,
  error TEXT,
  report TEXT);
CREATE INDEX runs_by_owner ON runs (kind, owner, sequence);
CREATE INDEX open_runs ON runs (phase, sequence) WHERE phase > 0;
-- When each active schedule of a trigger or crawler is next due.
CREATE TABLE schedules (
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  expression TEXT NOT NULL,
  due INTEGER NOT NULL,
  PRIMARY KEY (kind, name));
-- The conditions of triggers that are met and not used up, by their places.
CREATE TABLE met_conditions (
  name TEXT NOT NULL,
  place INTEGER NOT NULL,
  PRIMARY KEY (name, place));

-- A job in one catalog and one storage root.
CREATE TABLE bookmarks (
  id INTEGER PRIMARY KEY,
  job TEXT NOT NULL,
  catalog TEXT NOT NULL,
  root TEXT NOT NULL,
  script TEXT NOT NULL DEFAULT '',
  version INTEGER NOT NULL DEFAULT 0,  -- 0 until the bookmark is first used.
  UNIQUE (job, catalog, root));
-- How the last run defined each transformation_ctx, and the last schema read through it.
CREATE TABLE contexts (
  bookmark INTEGER NOT NULL REFERENCES bookmarks ON DELETE CASCADE,
  name TEXT NOT NULL,
  sources TEXT NOT NULL DEFAULT '[]',
  schema TEXT,
  PRIMARY KEY (bookmark, name));
-- The writes of a script, as known between a failed run and its retry.
CREATE TABLE slots (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  bookmark INTEGER NOT NULL REFERENCES bookmarks ON DELETE CASCADE,
  name TEXT NOT NULL,
  target TEXT NOT NULL,
  contexts TEXT NOT NULL);
-- Writes that have begun and not ended.
CREATE TABLE journal (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  bookmark INTEGER NOT NULL REFERENCES bookmarks ON DELETE CASCADE,
  run TEXT NOT NULL,
  target TEXT NOT NULL,
  publishing INTEGER NOT NULL DEFAULT 0,
  manifest TEXT NOT NULL);
CREATE TABLE journal_uris (entry INTEGER NOT NULL REFERENCES journal ON DELETE CASCADE, uri TEXT NOT NULL);
CREATE INDEX journal_uris_by_entry ON journal_uris (entry);
-- Input that was committed (no slot), or that one write received (a slot).
CREATE TABLE checkpoints (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  bookmark INTEGER NOT NULL REFERENCES bookmarks ON DELETE CASCADE,
  run TEXT NOT NULL,
  run_started INTEGER NOT NULL,
  slot INTEGER REFERENCES slots ON DELETE CASCADE,
  entry INTEGER REFERENCES journal ON DELETE CASCADE);  -- Set while the write's outcome is open.
CREATE INDEX checkpoints_by_bookmark ON checkpoints (bookmark);
CREATE INDEX checkpoints_by_slot ON checkpoints (slot) WHERE slot IS NOT NULL;
CREATE INDEX checkpoints_by_entry ON checkpoints (entry) WHERE entry IS NOT NULL;
CREATE TABLE intakes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  checkpoint INTEGER NOT NULL REFERENCES checkpoints ON DELETE CASCADE,
  context TEXT NOT NULL,
  rows INTEGER NOT NULL,  -- -1 if they were not counted.
  cursor TEXT NOT NULL,
  has_fingerprints INTEGER NOT NULL);
CREATE INDEX intakes_by_checkpoint ON intakes (checkpoint);
CREATE TABLE intake_objects (
  intake INTEGER NOT NULL REFERENCES intakes ON DELETE CASCADE,
  uri TEXT NOT NULL,
  size INTEGER NOT NULL,
  modified INTEGER NOT NULL,
  version TEXT NOT NULL,
  continues TEXT NOT NULL,
  extent INTEGER NOT NULL,
  opening INTEGER NOT NULL,
  hash INTEGER NOT NULL,
  detail TEXT NOT NULL,
  ranges BLOB,  -- Pairs of little-endian 64-bit positions.
  PRIMARY KEY (intake, uri)) WITHOUT ROWID;
CREATE TABLE fingerprints (intake INTEGER NOT NULL REFERENCES intakes ON DELETE CASCADE, block BLOB NOT NULL);
CREATE INDEX fingerprints_by_intake ON fingerprints (intake)
)sql";

constexpr std::array kMigrations = {kFormat1};

}  // namespace

std::span<const std::string_view> Migrations() { return kMigrations; }

}  // namespace mastic
