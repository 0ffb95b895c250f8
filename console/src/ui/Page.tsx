import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { href } from "../routes";

interface Props {
  title: string;
  /** The route of each page above this one, by its title. */
  above?: [string, string[]][];
  actions?: ReactNode;
  tabs?: ReactNode;
  /** Whether the content lays itself out over all the room there is. */
  fills?: boolean;
  children: ReactNode;
}

export function Page({ title, above = [], actions, tabs, fills, children }: Props): ReactNode {
  return (
    <main className="page">
      <title>{`${title} · Mastic`}</title>
      <header>
        <div className="title-row">
          {above.map(([label, route]) => (
            <a key={href(...route)} className="crumb" href={href(...route)}>
              <span>{label}</span>
              <ChevronRight size={15} />
            </a>
          ))}
          <h1 title={title}>{title}</h1>
          <div className="actions">{actions}</div>
        </div>
        {tabs}
      </header>
      <div className={fills ? "fill" : "content"}>{children}</div>
    </main>
  );
}

/** A tab's name in the route is its label in lower case. */
export function Tabs(props: { route: string[]; labels: string[]; current: string }): ReactNode {
  return (
    <nav className="tabs">
      {props.labels.map((label) => (
        <a
          key={label}
          href={href(...props.route, label.toLowerCase())}
          aria-current={label.toLowerCase() === props.current ? "page" : undefined}
        >
          {label}
        </a>
      ))}
    </nav>
  );
}

/** Tabs within a page. */
export function Switcher(props: {
  labels: string[];
  current: string;
  onChange: (label: string) => void;
}): ReactNode {
  return (
    <div className="tabs" role="tablist">
      {props.labels.map((label) => (
        <button
          key={label}
          role="tab"
          aria-selected={label === props.current}
          onClick={() => props.onChange(label)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

export function Card(props: {
  title?: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="card" aria-label={props.title}>
      {props.title && (
        <header>
          <h2>{props.title}</h2>
          <div className="actions">{props.actions}</div>
        </header>
      )}
      {props.children}
    </section>
  );
}

export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(facts).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value || "–"}</dd>
        </div>
      ))}
    </dl>
  );
}
