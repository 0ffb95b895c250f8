import { Database, Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { call } from "../api/client";
import { usePages } from "../api/hooks";
import { href } from "../routes";
import { DeleteButton, FormDialog, Opener, type Closable } from "../ui/Dialog";
import { TextField } from "../ui/fields";
import { List } from "../ui/List";
import { Card, Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";

function NewDatabase({ onClose }: Closable): ReactNode {
  const [Name, setName] = useState("");
  const [Description, setDescription] = useState("");
  const act = () => call("glue.CreateDatabase", { DatabaseInput: { Name, Description } });
  return (
    <FormDialog title="New database" verb="Create" {...{ act, onClose }}>
      <TextField label="Name" required value={Name} onChange={setName} />
      <TextField label="Description" value={Description} onChange={setDescription} />
    </FormDialog>
  );
}

export function DatabasesPage(): ReactNode {
  const [query, paging] = usePages("glue.GetDatabases", {});
  return (
    <Page
      title="Catalog"
      actions={
        <Opener label="New database" icon={Plus} look="primary">
          {(close) => <NewDatabase onClose={close} />}
        </Opener>
      }
    >
      <Card>
        <Loaded query={query}>
          {({ DatabaseList }) => (
            <List
              rows={DatabaseList}
              keyOf={({ Name }) => Name}
              paging={paging}
              columns={[
                ["Database", ({ Name }) => <a href={href("catalog", Name)}>{Name}</a>],
                ["Description", ({ Description }) => Description],
                [
                  "",
                  ({ Name }) => (
                    <DeleteButton what={Name} act={() => call("glue.DeleteDatabase", { Name })}>
                      The database and all its tables leave the catalog. Their data stays.
                    </DeleteButton>
                  ),
                  "end",
                ],
              ]}
              empty={
                <Empty title="No databases yet" icon={Database}>
                  A database holds the tables that jobs, crawlers and queries use.
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
