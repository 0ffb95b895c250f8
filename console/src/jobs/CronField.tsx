import type { ReactNode } from "react";
import { TextField } from "../ui/fields";

export function CronField(props: {
  value: string;
  onChange: (cron: string) => void;
  placeholder: string;
  required?: boolean;
}): ReactNode {
  return (
    <TextField
      label="Schedule"
      hint="cron(minute hour day month weekday year), in UTC."
      suggest={[
        ["cron(0/15 * * * ? *)", "Every 15 minutes"],
        ["cron(0 * * * ? *)", "Every hour"],
        ["cron(0 2 * * ? *)", "Every day at 02:00"],
        ["cron(0 2 ? * MON *)", "Every Monday at 02:00"],
      ]}
      {...props}
    />
  );
}
