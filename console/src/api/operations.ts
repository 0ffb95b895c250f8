import type * as api from "./types";

export interface Paged {
  NextToken?: string;
}

/** What each operation answers, by its service and name. */
export interface Replies {
  "glue.GetDatabases": Paged & { DatabaseList: { Name: string; Description?: string }[] };
  "glue.CreateDatabase": object;
  "glue.DeleteDatabase": object;
  "glue.GetTables": Paged & { TableList: api.Table[] };
  "glue.GetTable": { Table: api.Table };
  "glue.CreateTable": object;
  "glue.DeleteTable": object;
  "glue.GetTableVersions": Paged & { TableVersions: { VersionId: string; Table: api.Table }[] };
  "glue.GetPartitions": Paged & { Partitions: api.Partition[] };
  "glue.GetConnections": Paged & { ConnectionList: api.Connection[] };
  "glue.CreateConnection": object;
  "glue.DeleteConnection": object;
  "glue.GetCrawlers": Paged & { Crawlers: api.Crawler[] };
  "glue.CreateCrawler": object;
  "glue.DeleteCrawler": object;
  "glue.StartCrawler": object;
  "glue.StopCrawler": object;
  "glue.GetJobs": Paged & { Jobs: api.Job[] };
  "glue.GetJob": { Job: api.Job };
  "glue.BatchGetJobs": { Jobs: api.Job[] };
  "glue.CreateJob": object;
  "glue.UpdateJob": object;
  "glue.DeleteJob": object;
  "glue.StartJobRun": { JobRunId: string };
  "glue.BatchStopJobRun": object;
  "glue.ResetJobBookmark": object;
  "glue.GetTriggers": Paged & { Triggers: api.Trigger[] };
  "glue.CreateTrigger": object;
  "glue.DeleteTrigger": object;
  "glue.StartTrigger": object;
  "glue.StopTrigger": object;
  "athena.StartQueryExecution": { QueryExecutionId: string };
  "athena.StopQueryExecution": object;
  "athena.GetQueryExecution": { QueryExecution: api.QueryExecution };
  "athena.GetQueryResults": Paged & api.QueryResults;
  "athena.ListQueryExecutions": Paged & { QueryExecutionIds: string[] };
  "athena.BatchGetQueryExecution": { QueryExecutions: api.QueryExecution[] };
  "logs.GetLogEvents": { events: { message: string }[]; nextForwardToken: string };
  "mastic.GetScript": { Script: string; NodeErrors: api.Texts };
  "mastic.GetPreview": api.Preview;
  "mastic.GetScriptFile": { Script: string; Version: string };
  "mastic.PutScriptFile": { ScriptLocation: string; Version: string };
  "mastic.GetRunReport": { Run: api.Run };
  "mastic.ListRunReports": Paged & { Runs: api.Run[] };
  "mastic.ListBadRecords": Paged & { Records: api.BadRecord[] };
  "mastic.ListBookmarkCommits": Paged & { Commits: api.BookmarkCommit[]; OpenWrites: string[] };
  "mastic.ListBookmarkFiles": Paged & { Files: { Uri: string; Read: string }[] };
  "mastic.ListUnreadInput": Paged & { Inputs: { Context: string; Input: string }[]; Count: number };
  "mastic.GetTableInput": { TableInput: object };
  "mastic.GetResultFile": Paged & { Base64: string };
}

export type Operation = keyof Replies;
