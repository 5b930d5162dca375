import { RichText } from "../components/rich-text";

/** What is said of an answer, each part under its name. A part with no lines is left out. */
export function Remarks({ parts }: { parts: [label: string, lines: string[]][] }) {
  return parts.map(
    ([label, lines]) =>
      lines.length > 0 && (
        <div key={label}>
          <p className="muted small">{label}</p>
          <RichText text={lines.join("\n")} />
        </div>
      ),
  );
}
