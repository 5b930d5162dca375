import type { CSSProperties } from "react";
import { percent } from "../i18n";

/** A share from 0 to 1, as a bar beside its number. */
export function ShareBar({
  share,
  label = percent(share),
  strong,
}: {
  share: number | null | undefined;
  label?: string;
  strong?: boolean;
}) {
  return (
    <span className={strong ? "share key" : "share"}>
      <span style={{ "--share": `${100 * (share ?? 0)}%` } as CSSProperties} />
      <span>{label}</span>
    </span>
  );
}
