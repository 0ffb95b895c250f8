import { SearchX } from "lucide-react";
import { useState, type ReactNode } from "react";
import { List, type ListColumn } from "./List";
import { Empty } from "./states";

const PAGE_SIZE = 25;

/** The rows whose names hold the search's text, a page at a time. */
export function SearchedList<Row extends { Name: string }>(props: {
  rows: Row[];
  search: string;
  columns: ListColumn<Row>[];
  empty: ReactNode;
}): ReactNode {
  const found = props.rows.filter(({ Name }) =>
    Name.toLowerCase().includes(props.search.toLowerCase()),
  );
  const [wanted, setPage] = useState(0);
  const last = Math.max(0, Math.ceil(found.length / PAGE_SIZE) - 1);
  const page = Math.min(wanted, last);
  return (
    <List
      rows={found.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE)}
      keyOf={({ Name }) => Name}
      columns={props.columns}
      empty={props.rows.length > 0 ? <Empty title="Nothing matches" icon={SearchX} /> : props.empty}
      paging={{
        page,
        next: page < last ? () => setPage(page + 1) : undefined,
        previous: page > 0 ? () => setPage(page - 1) : undefined,
      }}
    />
  );
}
