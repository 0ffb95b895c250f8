// The members of the API's documents that the console uses.

export type Texts = Record<string, string>;

export interface Column {
  Name: string;
  Type?: string;
  Comment?: string;
}

export interface Table {
  Name: string;
  DatabaseName: string;
  TableType?: string;
  VersionId?: string;
  UpdateTime?: number;
  ViewOriginalText?: string;
  Parameters?: Texts;
  PartitionKeys?: Column[];
  StorageDescriptor?: { Location?: string; Columns?: Column[] };
}

export interface Partition {
  Values: string[];
  CreationTime?: number;
  StorageDescriptor?: { Location?: string };
}

export interface Connection {
  Name: string;
  ConnectionProperties: Texts;
}

export interface Crawler {
  Name: string;
  DatabaseName?: string;
  State: string;
  Targets: { S3Targets?: { Path: string }[]; JdbcTargets?: { Path: string }[] };
  Schedule?: { ScheduleExpression: string };
  LastCrawl?: { Status: string; StartTime: number; LogStream: string; ErrorMessage?: string };
}

export interface Trigger {
  Name: string;
  Type: string;
  State: string;
  Schedule?: string;
  Actions: { JobName?: string }[];
}

export interface NodeSettings {
  Name?: string;
  Inputs?: string[];
  [member: string]: unknown;
}

/** Glue's CodeGenConfigurationNodes: by ID, an object whose one member is named for its type. */
export type Graph = Record<string, Record<string, NodeSettings>>;

export interface Job {
  Name: string;
  Description?: string;
  JobMode?: string;
  Role?: string;
  Command: { Name?: string; ScriptLocation?: string };
  CodeGenConfigurationNodes?: Graph;
  DefaultArguments?: Texts;
  MaxRetries?: number;
  Timeout?: number;
  ExecutionProperty?: { MaxConcurrentRuns?: number };
  LastModifiedOn?: number;
}

interface Transfer {
  rows: number;
  /** Negative for a database. */
  files: number;
  bytes: number;
}

export interface Report {
  reads: (Transfer & { source: string })[];
  writes: (Transfer & { target: string; partitions_added: number })[];
  counts: { what: string; count: number; sample: string }[];
  notes: string[];
  bad_records: number;
}

export interface Run {
  Id: string;
  JobName: string;
  JobRunState: string;
  StartedOn: number;
  CompletedOn?: number;
  Attempt: number;
  TriggerName?: string;
  ErrorMessage?: string;
  Arguments: Texts;
  HasLog: boolean;
  RowsIn?: number;
  RowsOut?: number;
  Report?: Report;
}

export interface BadRecord {
  source: string;
  place?: string;
  cause: string;
  record?: string;
  record_base64?: string;
}

export interface BookmarkInput {
  Id: number;
  Context: string;
  Rows?: number;
  Read: string;
  HasFiles: boolean;
}

export interface BookmarkCommit {
  RunId: string;
  StartedOn: number;
  Inputs: BookmarkInput[];
}

/** A type in the form of awsglue.gluetypes. */
export interface DataType {
  dataType: string;
  precision?: number;
  scale?: number;
  fields?: { name: string; container: DataType }[];
  choices?: DataType[];
  elementType?: DataType;
  valueType?: DataType;
}

export interface Frame {
  Name: string;
  Schema: DataType;
  /** Each is JSON. */
  Rows: string[];
}

export interface Preview {
  Frames: Frame[];
  NodeErrors: Texts;
  Log?: string;
  Error?: string;
}

export interface QueryExecution {
  QueryExecutionId: string;
  Query: string;
  QueryExecutionContext: { Database?: string };
  ResultConfiguration: { OutputLocation: string };
  Status: { State: string; SubmissionDateTime: number; StateChangeReason?: string };
  Statistics: { TotalExecutionTimeInMillis: number; DataScannedInBytes: number };
}

export interface QueryResults {
  UpdateCount: number;
  ResultSet: {
    Rows: { Data: { VarCharValue?: string }[] }[];
    ResultSetMetadata: { ColumnInfo: { Name: string; Type: string }[] };
  };
}
