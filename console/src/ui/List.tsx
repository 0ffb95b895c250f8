import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import type { Paging } from "../api/hooks";
import { Button } from "./Button";

/** A title, a row's cell, and how the cell is set. */
export type ListColumn<Row> = [string, (row: Row) => ReactNode, ("number" | "code" | "end")?];

interface Props<Row> {
  rows: Row[];
  columns: ListColumn<Row>[];
  empty?: ReactNode;
  paging?: Paging;
  /** For rows whose cells keep state. */
  keyOf?: (row: Row) => string;
}

export function List<Row>({ rows, columns, empty, paging, keyOf }: Props<Row>): ReactNode {
  return (
    <>
      {rows.length === 0 ? (
        empty
      ) : (
        <div className="list">
          <table>
            <thead>
              <tr>
                {columns.map(([title, , kind], place) => (
                  <th key={place} className={kind}>
                    {title}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map((row, number) => (
                <tr key={keyOf?.(row) ?? number}>
                  {columns.map(([, cell, kind], place) => (
                    <td key={place} className={kind}>
                      {cell(row)}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {paging && <Pager paging={paging} />}
    </>
  );
}

export function Pager({ paging: { page, next, previous } }: { paging: Paging }): ReactNode {
  if (!next && !previous) return null;
  return (
    <div className="pager">
      <span>Page {page + 1}</span>
      <Button icon={ChevronLeft} disabled={!previous} onClick={previous}>
        Previous
      </Button>
      <Button icon={ChevronRight} disabled={!next} onClick={next}>
        Next
      </Button>
    </div>
  );
}
