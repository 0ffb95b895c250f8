import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { call } from "../api/client";
import { useAction, wholeList } from "../api/hooks";
import type { Trigger } from "../api/types";
import { Button } from "../ui/Button";
import { DeleteButton, FormDialog, Opener, type Closable } from "../ui/Dialog";
import { TextField } from "../ui/fields";
import { List } from "../ui/List";
import { Card } from "../ui/Page";
import { StateBadge } from "../ui/StateBadge";
import { Failure, Loaded } from "../ui/states";
import { CronField } from "./CronField";

function NewSchedule({ job, onClose }: Closable & { job: string }): ReactNode {
  const [Name, setName] = useState(`${job}-schedule`);
  const [Schedule, setSchedule] = useState("");
  const act = () =>
    call("glue.CreateTrigger", {
      Name,
      Schedule,
      Type: "SCHEDULED",
      StartOnCreation: true,
      Actions: [{ JobName: job }],
    });
  return (
    <FormDialog title="New schedule" verb="Create" {...{ act, onClose }}>
      <CronField required placeholder="cron(0 2 * * ? *)" value={Schedule} onChange={setSchedule} />
      <TextField label="Name" required value={Name} onChange={setName} />
    </FormDialog>
  );
}

/** The triggers that start a job. Changes to them take effect at once. */
export function Schedules({ job }: { job: string }): ReactNode {
  const query = useQuery(
    wholeList("glue.GetTriggers", { DependentJobName: job }, (page) => page.Triggers),
  );
  const toggle = useAction(({ Name, State }: Trigger) =>
    call(State === "ACTIVATED" ? "glue.StopTrigger" : "glue.StartTrigger", { Name }),
  );
  const actionsOf = (trigger: Trigger) => (
    <div className="actions">
      {trigger.Type !== "ON_DEMAND" && (
        <Button onClick={() => toggle.mutate(trigger)}>
          {trigger.State === "ACTIVATED" ? "Deactivate" : "Activate"}
        </Button>
      )}
      <DeleteButton
        what={trigger.Name}
        act={() => call("glue.DeleteTrigger", { Name: trigger.Name })}
      >
        {trigger.Actions.length > 1
          ? "This trigger also starts other jobs or crawlers, and no longer will."
          : "It will no longer start the job."}
      </DeleteButton>
    </div>
  );
  return (
    <Card
      title="Schedules"
      actions={
        <Opener label="New schedule" icon={Plus}>
          {(close) => <NewSchedule job={job} onClose={close} />}
        </Opener>
      }
    >
      <Failure error={toggle.error} />
      <Loaded query={query}>
        {(triggers) => (
          <List
            rows={triggers}
            keyOf={({ Name }) => Name}
            columns={[
              ["Name", ({ Name }) => Name],
              ["When", ({ Schedule, Type }) => Schedule ?? Type, "code"],
              ["State", ({ State }) => <StateBadge state={State} />],
              ["", actionsOf, "end"],
            ]}
            empty={<p className="note">The job runs only when it is started.</p>}
          />
        )}
      </Loaded>
    </Card>
  );
}
