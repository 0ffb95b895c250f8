import { Plug, Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useConnections } from "../api/catalog";
import { call } from "../api/client";
import { DeleteButton, FormDialog, Opener, type Closable } from "../ui/Dialog";
import { TextField } from "../ui/fields";
import { List } from "../ui/List";
import { Card, Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";

function NewConnection({ onClose }: Closable): ReactNode {
  const [Name, setName] = useState("");
  const [url, setUrl] = useState("");
  const [user, setUser] = useState("");
  const [password, setPassword] = useState("");
  const ConnectionProperties = {
    JDBC_CONNECTION_URL: url.trim(),
    USERNAME: user || undefined,
    PASSWORD: password || undefined,
  };
  const act = () =>
    call("glue.CreateConnection", {
      ConnectionInput: { Name, ConnectionType: "JDBC", ConnectionProperties },
    });
  return (
    <FormDialog title="New connection" verb="Create" {...{ act, onClose }}>
      <TextField label="Name" required value={Name} onChange={setName} />
      <TextField
        label="JDBC URL"
        required
        pattern="\s*jdbc:(postgresql|mysql|mariadb)://.+"
        placeholder="jdbc:postgresql://host:5432/database"
        hint="It starts with jdbc:postgresql:// or jdbc:mysql://."
        value={url}
        onChange={setUrl}
      />
      <div className="row">
        <TextField label="User" value={user} onChange={setUser} />
        <TextField label="Password" type="password" value={password} onChange={setPassword} />
      </div>
    </FormDialog>
  );
}

export function ConnectionsPage(): ReactNode {
  const query = useConnections();
  return (
    <Page
      title="Connections"
      actions={
        <Opener label="New connection" icon={Plus} look="primary">
          {(close) => <NewConnection onClose={close} />}
        </Opener>
      }
    >
      <Card>
        <Loaded query={query}>
          {(connections) => (
            <List
              rows={connections}
              keyOf={({ Name }) => Name}
              columns={[
                ["Connection", ({ Name }) => Name],
                ["URL", (row) => row.ConnectionProperties.JDBC_CONNECTION_URL, "code"],
                ["User", (row) => row.ConnectionProperties.USERNAME],
                [
                  "",
                  ({ Name }) => (
                    <DeleteButton
                      what={Name}
                      act={() => call("glue.DeleteConnection", { ConnectionName: Name })}
                    >
                      Jobs, crawlers and tables that use this connection will fail.
                    </DeleteButton>
                  ),
                  "end",
                ],
              ]}
              empty={
                <Empty title="No connections yet" icon={Plug}>
                  A connection lets jobs and crawlers reach PostgreSQL or MySQL.
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
