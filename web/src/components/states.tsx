import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { ApiError } from "../api";
import { texts } from "../i18n";
import { Button } from "./controls";
import { Page, type Tone } from "./layout";

const t = texts({
  loading: ["Loading", "Wird geladen"],
  retry: ["Try again", "Erneut versuchen"],
  forbidden: ["Your role in this course does not allow this.", "Ihre Rolle in diesem Kurs erlaubt das nicht."],
  missing: ["Nothing is here", "Hier ist nichts"],
  missingWhy: [
    "It may have been deleted, or it belongs to a course that you cannot open.",
    "Es wurde vielleicht gelöscht oder gehört zu einem Kurs, den Sie nicht öffnen können.",
  ],
  home: ["Go to the start", "Zur Startseite"],
});

const ICONS = { plain: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

export function Note({ tone = "plain", action, children }: { tone?: Tone; action?: ReactNode; children: ReactNode }) {
  const Icon = ICONS[tone];
  return (
    <div className={`note ${tone}`} role={tone === "bad" ? "alert" : undefined}>
      <Icon />
      <div>{children}</div>
      {action}
    </div>
  );
}

/** A sentence of the server's, which writes English whatever the page's language. */
export function ServerText({ children }: { children: string }) {
  return <span lang="en">{children}</span>;
}

export function ErrorNote({ error, retry }: { error: Error | null | undefined; retry?: () => void }) {
  if (!error) return null;
  const code = error instanceof ApiError ? error.code : null;
  if (code === "FORBIDDEN") return <Note tone="bad">{t.forbidden}</Note>;
  return (
    <Note tone="bad" action={retry && <Button onClick={() => retry()}>{t.retry}</Button>}>
      {code === "NETWORK" ? error.message : <ServerText>{error.message}</ServerText>}
    </Note>
  );
}

export function Loading() {
  return (
    <div className="loading" role="status" aria-busy="true" aria-label={t.loading}>
      <span />
      <span />
      <span />
    </div>
  );
}

/** A query's loading and error states. What was loaded stays on the screen if loading it again fails. */
export function Loaded<Data>({ query, children }: { query: UseQueryResult<Data>; children(data: Data): ReactNode }) {
  return (
    <>
      <ErrorNote error={query.error} retry={query.refetch} />
      {query.data === undefined ? !query.error && <Loading /> : children(query.data)}
    </>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps) {
  return (
    <div className="empty">
      <Icon />
      <p className="empty-title">{title}</p>
      {children && <p className="muted">{children}</p>}
      {action && <div className="row">{action}</div>}
    </div>
  );
}

export function NotFound() {
  return (
    <Page title={t.missing} lead={t.missingWhy} narrow>
      <Link to="/">{t.home}</Link>
    </Page>
  );
}

/** With no value, it shows only that something is going on. */
export function Progress({ label, value }: { label: string; value?: number }) {
  return <progress aria-label={label} value={value} />;
}
