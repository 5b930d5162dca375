import { Field } from "../components";
import { count, dateTime, texts } from "../i18n";

const t = texts({
  opensAt: ["Opens", "Beginn"],
  closesAt: ["Closes", "Ende"],
  timeLimitMinutes: ["Time limit in minutes", "Zeitlimit in Minuten"],
  timeLimit: ["Time limit", "Zeitlimit"],
  attemptLimit: ["Attempts allowed", "Erlaubte Versuche"],
  minutes: [(n: number) => count(n, "minute", "minutes"), (n) => count(n, "Minute", "Minuten")],
});

export interface Limits {
  opensAt?: string | null;
  closesAt?: string | null;
  timeLimitMinutes?: number | null;
  attemptLimit?: number | null;
}

/** Just the limits, as a mutation's input takes them. */
export function limitsOf({
  opensAt = null,
  closesAt = null,
  timeLimitMinutes = null,
  attemptLimit = null,
}: Limits): Limits {
  return { opensAt, closesAt, timeLimitMinutes, attemptLimit };
}

/** A name and a value for each limit that is set. */
export function limitRows({ opensAt, closesAt, timeLimitMinutes, attemptLimit }: Limits): [string, string][] {
  const rows: [string, string | 0 | null | undefined][] = [
    [t.opensAt, opensAt && dateTime(opensAt)],
    [t.closesAt, closesAt && dateTime(closesAt)],
    [t.timeLimit, timeLimitMinutes && t.minutes(timeLimitMinutes)],
    [t.attemptLimit, attemptLimit && String(attemptLimit)],
  ];
  return rows.filter((row): row is [string, string] => Boolean(row[1]));
}

/** The wall-clock time in the reader's zone, as a `datetime-local` field holds it. */
function localTime(time: string | null | undefined): string {
  if (!time) return "";
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function LimitFields({ value, onChange }: { value: Limits; onChange(value: Limits): void }) {
  return (
    <div className="fields limit-fields">
      {(["opensAt", "closesAt"] as const).map((name) => (
        <Field key={name} label={t[name]}>
          <input
            type="datetime-local"
            max="2199-12-31T23:59"
            defaultValue={localTime(value[name])}
            onChange={({ target }) =>
              onChange({ ...value, [name]: target.value ? new Date(target.value).toJSON() : null })
            }
          />
        </Field>
      ))}
      {(["timeLimitMinutes", "attemptLimit"] as const).map((name) => (
        <Field key={name} label={t[name]}>
          <input
            type="number"
            min={1}
            value={value[name] ?? ""}
            onChange={({ target }) => onChange({ ...value, [name]: target.value ? Number(target.value) : null })}
          />
        </Field>
      ))}
    </div>
  );
}
