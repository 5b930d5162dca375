/** "1 question", "2,000 questions". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? singular : plural}`;
}

/** "1, 2, 3, 4, 5 and 7 more". */
export function listed(names: string[]): string {
  const shown = names.length > 6 ? [...names.slice(0, 5), `${names.length - 5} more`] : names;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

/** A file's own text inside a message, cut to a readable length. Messages are stored, so it shows no email. */
export function quoted(text: string): string {
  const shown = text.slice(0, 400).replace(/[\w.+'-]+@(?=[\w-]+\.)/g, "…@");
  return JSON.stringify(shown.length > 60 ? `${shown.slice(0, 60)}…` : shown);
}
