import type { Job } from "../api/types";

export const BOOKMARK_OPTION = "--job-bookmark-option";

/** Some tools give a visual job only its script. */
export function isVisual({ JobMode, CodeGenConfigurationNodes: graph, Command }: Job): boolean {
  if (JobMode !== "VISUAL") return false;
  return Object.keys(graph ?? {}).length > 0 || !Command.ScriptLocation;
}

/** "disable", "enable" or "pause". */
export function bookmarkOption(job: Job): string {
  return job.DefaultArguments?.[BOOKMARK_OPTION]?.replace("job-bookmark-", "") ?? "disable";
}

/** The job in what `aws glue get-job` prints. */
export function jobInExport(text: string): Job {
  const exported = JSON.parse(text) as { Job?: Job } & Partial<Job>;
  const job = exported.Job ?? exported;
  if (!job.Command)
    throw new Error("This file holds no job. Export one with: aws glue get-job --job-name NAME");
  return job as Job;
}
