import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from "react";
import { call, isNotFound } from "../api/client";
import { counted } from "../ui/format";
import { Failure } from "../ui/states";

const MOST_LINES = 5000;
const POLL_MILLIS = 300;

interface Props {
  group: string;
  runId: string;
  isLive: boolean;
}

/** Reads on for as long as the run lives, and keeps the last lines. */
function useLog({ group, runId, isLive }: Props) {
  const [log, setLog] = useState<{ lines: string[]; count: number; token?: string }>({
    lines: [],
    count: 0,
  });
  const [error, setError] = useState<Error>();
  const { token } = log;
  useEffect(() => {
    const stop = new AbortController();
    let timer: number | undefined;
    const read = async (): Promise<void> => {
      const request = { logGroupName: group, logStreamName: runId, nextToken: token };
      try {
        const { events, nextForwardToken } = await call("logs.GetLogEvents", request, stop.signal);
        if (stop.signal.aborted) return;
        setError(undefined);
        if (events.length > 0) {
          return setLog(({ lines, count }) => ({
            lines: [...lines, ...events.map(({ message }) => message)].slice(-MOST_LINES),
            count: count + events.length,
            token: nextForwardToken,
          }));
        }
      } catch (failure) {
        if (stop.signal.aborted) return;
        // A run that has only waited has no log.
        if (!isNotFound(failure as Error)) setError(failure as Error);
      }
      if (isLive) timer = setTimeout(() => void read(), POLL_MILLIS);
    };
    void read();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [group, runId, isLive, token]);
  return { ...log, error };
}

export function Log(props: Props): ReactNode {
  const { lines, count, error } = useLog(props);
  const box = useRef<HTMLPreElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (follows.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [lines]);
  return (
    <>
      <Failure error={error} />
      {count > lines.length && (
        <p className="note">
          The last {counted(lines.length, "line")}. For all: <code>mastic runs RUN --log</code>
        </p>
      )}
      <pre
        ref={box}
        className="log"
        role="log"
        tabIndex={0}
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
          follows.current = scrollTop + clientHeight >= scrollHeight - 8;
        }}
      >
        {lines.length > 0 ? lines.join("\n") : <i>{props.isLive ? "No output yet" : "Empty"}</i>}
      </pre>
    </>
  );
}
