// What a page shows in place of its content.

import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, Inbox, LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./Button";

export function Loading(): ReactNode {
  return (
    <div className="state loading" role="status">
      <LoaderCircle className="spin" size={22} />
      Loading
    </div>
  );
}

export function Failure(props: { error?: Error | string | null; children?: ReactNode }): ReactNode {
  const { error, children } = props;
  if (!error) return null;
  return (
    <div className="failure" role="alert">
      <CircleAlert size={16} />
      <span>{typeof error === "string" ? error : error.message}</span>
      {children}
    </div>
  );
}

export function Empty(props: {
  title: string;
  icon?: LucideIcon;
  action?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  const { title, icon: Icon = Inbox, action, children } = props;
  return (
    <div className="state">
      <Icon size={26} strokeWidth={1.5} />
      <h3>{title}</h3>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

/** Keeps what it has when loading it again fails, so that an editor does not vanish. */
export function Loaded<Data>(props: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  const { query, children } = props;
  return (
    <>
      <Failure error={query.error}>
        <Button onClick={() => void query.refetch()}>Try again</Button>
      </Failure>
      {query.data === undefined ? !query.error && <Loading /> : children(query.data)}
    </>
  );
}
