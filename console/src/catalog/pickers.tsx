// Fields that choose something from the catalog.

import type { ReactNode } from "react";
import { useConnections, useDatabaseNames } from "../api/catalog";
import { SelectField } from "../ui/fields";

interface Props {
  value: string | undefined;
  onChange: (name: string) => void;
}

export function DatabaseField(props: Props): ReactNode {
  const { data, error } = useDatabaseNames();
  const hint = data?.length === 0 ? "Create a database in the Catalog first." : error?.message;
  return <SelectField label="Database" required choices={data ?? []} hint={hint} {...props} />;
}

export function ConnectionField(props: Props): ReactNode {
  const { data, error } = useConnections();
  const hint = data?.length === 0 ? "Create one under Connections first." : error?.message;
  const choices = data?.map(({ Name }) => Name) ?? [];
  return <SelectField label="Connection" required {...{ choices, hint }} {...props} />;
}
