import { useState, type ReactNode } from "react";
import { Dialog, type Closable } from "../ui/Dialog";
import { TextField } from "../ui/fields";
import { PALETTE } from "./kinds";
import type { NodeKind } from "./nodeKind";

const GROUPS = { source: "Sources", transform: "Transforms", target: "Targets" };

export function Palette(props: Closable & { onChoose: (kind: NodeKind) => void }): ReactNode {
  const [search, setSearch] = useState("");
  const wanted = search.trim().toLowerCase();
  const has = (text: string) => text.toLowerCase().includes(wanted);
  const found = PALETTE.filter(({ label, about }) => has(`${label} ${about}`));
  const starts = ({ label }: NodeKind) => label.toLowerCase().startsWith(wanted);
  const best = found.find(starts) ?? found.find(({ label }) => has(label)) ?? found[0];
  return (
    <Dialog title="Add a node" wide onClose={props.onClose}>
      <div className="form">
        <TextField
          bare
          label="Search"
          placeholder="Search, then press Enter"
          value={search}
          onChange={setSearch}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || !best) return;
            event.preventDefault();
            props.onChoose(best);
          }}
        />
        {Object.entries(GROUPS).map(([group, title]) => {
          const kinds = found.filter((kind) => kind.group === group);
          if (kinds.length === 0) return null;
          return (
            <section key={group} className="palette" aria-label={title}>
              <h3>{title}</h3>
              {kinds.map((kind) => (
                <button
                  key={kind.label}
                  className={`node of-${group} ${search && kind === best ? "selected" : ""}`}
                  aria-label={kind.label}
                  onClick={() => props.onChoose(kind)}
                >
                  <span className="glyph">
                    <kind.icon size={17} />
                  </span>
                  <div>
                    <strong>{kind.label}</strong>
                    <small>{kind.about}</small>
                  </div>
                </button>
              ))}
            </section>
          );
        })}
        {!best && <p className="hint">No node matches.</p>}
      </div>
    </Dialog>
  );
}
