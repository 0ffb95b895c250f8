import { useQuery } from "@tanstack/react-query";
import { TextCursorInput } from "lucide-react";
import { useState, type ReactNode } from "react";
import { columnsOf, tablesOf } from "../api/catalog";
import type { Table } from "../api/types";
import { IconButton } from "../ui/Button";
import { Loaded } from "../ui/states";
import { openQueryOf } from "./draft";

function Branch({ table }: { table: Table }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span title={table.Name}>{table.Name}</span>
        <IconButton
          icon={TextCursorInput}
          label={`Query ${table.Name}`}
          onClick={() => openQueryOf(table.DatabaseName, table.Name)}
        />
      </summary>
      {isOpen &&
        columnsOf(table).map(({ Name, Type }, place) => (
          <div key={place} title={`${Name}: ${Type}`}>
            <span>{Name}</span>
            <small>{Type}</small>
          </div>
        ))}
    </details>
  );
}

export function TableTree({ database }: { database: string }): ReactNode {
  const query = useQuery(tablesOf(database));
  return (
    <div className="tree">
      <Loaded query={query}>
        {(tables) =>
          tables.length === 0 ? (
            <p className="hint">It has no tables.</p>
          ) : (
            tables.map((table) => <Branch key={table.Name} table={table} />)
          )
        }
      </Loaded>
    </div>
  );
}
