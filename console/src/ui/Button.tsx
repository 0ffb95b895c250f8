import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

interface Props extends ComponentProps<"button"> {
  icon?: LucideIcon;
  look?: "primary" | "danger" | "quiet";
  busy?: boolean;
}

export function Button({ icon, look, busy, disabled, children, ...rest }: Props): ReactNode {
  const Icon = busy ? LoaderCircle : icon;
  return (
    <button type="button" className={`button ${look ?? ""}`} disabled={disabled || busy} {...rest}>
      {Icon && <Icon size={15} className={busy ? "spin" : ""} />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: Props & { label: string }): ReactNode {
  return <Button className="button quiet icon" aria-label={label} title={label} {...rest} />;
}
