import { Link } from "react-router";
import { useCourse } from "../app/course";
import { RichText } from "./rich-text";

interface Named {
  id: string;
  name: string;
  text: string;
}

const TITLE_LENGTH = 80;

export function questionTitle({ name, text }: Omit<Named, "id">): string {
  return name || (text.length > TITLE_LENGTH ? `${text.slice(0, TITLE_LENGTH).trimEnd()}…` : text) || "–";
}

/** A question in a list: its name, with the start of its stem below. */
export function QuestionLink({ question, under = "questions" }: { question: Named; under?: string }) {
  const { id, name, text } = question;
  const stem = text
    .slice(0, 300)
    .replace(/\s+/g, " ")
    .replace(/\[\[\d+\]\]/g, "____");
  return (
    <div>
      <Link className="title-link" to={`${useCourse().path}/${under}/${id}`}>
        {name || (stem ? <RichText className="clamp" text={stem} /> : "–")}
      </Link>
      {name && stem && name !== text && <RichText className="clamp muted small" text={stem} />}
    </div>
  );
}
