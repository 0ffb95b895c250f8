import type { ReactNode } from "react";

const LIVE = ["WAITING", "QUEUED", "RUNNING", "STOPPING"];

export function isLive(state: string | undefined): boolean {
  return LIVE.includes(state ?? "");
}

export function toneOf(state: string): string {
  if (isLive(state)) return "live";
  if (state === "SUCCEEDED" || state === "ACTIVATED") return "good";
  return ["FAILED", "ERROR", "TIMEOUT"].includes(state) ? "bad" : "plain";
}

export function StateBadge({ state }: { state: string }): ReactNode {
  return (
    <span className={`badge ${toneOf(state)}`}>{state[0] + state.slice(1).toLowerCase()}</span>
  );
}
