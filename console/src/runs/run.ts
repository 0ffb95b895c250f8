import type { Run } from "../api/types";
import { href } from "../routes";
import { isLive } from "../ui/StateBadge";

export function runHref(run: Run): string {
  return href("jobs", run.JobName, "runs", run.Id);
}

/** So far, if it is running; undefined if it died without a word. */
export function secondsOf(run: Run): number | undefined {
  const end = isLive(run.JobRunState) ? Date.now() / 1000 : run.CompletedOn;
  return end === undefined ? undefined : Math.max(0, end - run.StartedOn);
}
