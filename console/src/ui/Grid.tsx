import type { ReactNode } from "react";

interface Props {
  columns: { name: string; type: string }[];
  /** A null is undefined. */
  rows: (string | undefined)[][];
  firstNumber?: number;
}

const NUMERIC = /^(byte|short|int|integer|long|(tiny|small|big)int|float|real|double|decimal.*)$/;
const LONGEST_CELL = 2000;

function cut(text: string): string {
  return text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL)}…` : text;
}

/** Rows of users' data. */
export function Grid({ columns, rows, firstNumber = 1 }: Props): ReactNode {
  const classes = columns.map(({ type }) => (NUMERIC.test(type) ? "number" : undefined));
  return (
    <div className="grid" tabIndex={0}>
      <table>
        <thead>
          <tr>
            <th />
            {columns.map(({ name, type }, place) => (
              <th key={place} className={classes[place]} title={`${name}: ${type}`}>
                {name}
                <small>{type}</small>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, number) => (
            <tr key={number}>
              <th>{firstNumber + number}</th>
              {row.map((cell, place) => (
                <td key={place} className={classes[place]} title={cell && cut(cell)}>
                  {cell === undefined ? <i>null</i> : cut(cell)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length === 0 && <p className="note">No rows</p>}
    </div>
  );
}
