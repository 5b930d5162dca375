import { ChevronLeft } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";
import { Link, useNavigationType } from "react-router";

interface PageProps {
  title: string;
  lead?: ReactNode;
  actions?: ReactNode;
  back?: { to: string; label: string };
  narrow?: boolean;
  children?: ReactNode;
}

/** Names the tab, and moves the focus to its heading when a link led here, as loading a document would. */
export function Page({ title, lead, actions, back, narrow, children }: PageProps) {
  const heading = useRef<HTMLHeadingElement>(null);
  const followedLink = useRef(useNavigationType() === "PUSH");
  useEffect(() => {
    if (!followedLink.current) return;
    scrollTo(0, 0);
    if (!heading.current?.closest(".page")?.contains(document.activeElement))
      heading.current?.focus({ preventScroll: true });
  }, []);
  return (
    <div className={narrow ? "page narrow" : "page"}>
      <title>{`${title} · Itemwise`}</title>
      <header className="page-head">
        <div>
          {back && (
            <Link className="back" to={back.to}>
              <ChevronLeft /> {back.label}
            </Link>
          )}
          <h1 ref={heading} tabIndex={-1}>
            {title}
          </h1>
          {lead && <div className="lead">{lead}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

interface CardProps {
  title?: string;
  lead?: ReactNode;
  actions?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Card({ title, lead, actions, className = "", children }: CardProps) {
  const id = useId();
  return (
    <section className={`card ${className}`} aria-labelledby={title ? id : undefined}>
      {title && (
        <header className="card-head">
          <div>
            <h2 id={id}>{title}</h2>
            {lead && <p className="muted">{lead}</p>}
          </div>
          {actions && <div className="row">{actions}</div>}
        </header>
      )}
      {children}
    </section>
  );
}

export type Tone = "plain" | "accent" | "good" | "warn" | "bad";

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ReactNode }) {
  return <span className={`badge ${tone}`}>{children}</span>;
}

/** Headline figures, side by side. */
export function Stats({ children }: { children: ReactNode }) {
  return <dl className="stats">{children}</dl>;
}

export function Stat({ label, value, note }: { label: string; value: ReactNode; note?: ReactNode }) {
  return (
    <div>
      <dt>{label}</dt>
      <dd className="stat-value">{value}</dd>
      {note && <dd className="muted small">{note}</dd>}
    </div>
  );
}

/** Names and their values, a pair a line. */
export function Facts({ rows }: { rows: ([label: string, value: ReactNode] | false | null | undefined)[] }) {
  return (
    <dl className="facts">
      {rows.map(
        (row, at) =>
          row && (
            <div key={at}>
              <dt>{row[0]}</dt>
              <dd>{row[1]}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** What lies one click deeper. */
export function More({ label, children }: { label: string; children: ReactNode }) {
  return (
    <details className="more">
      <summary>{label}</summary>
      <div className="stack">{children}</div>
    </details>
  );
}
