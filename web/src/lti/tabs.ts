import { useState } from "react";
import { useMatch } from "react-router";
import type { Tab } from "../app/frame";
import { activityWords } from "./words";

/** An instructor who is picking an activity may first go to import its questions, and needs a way back. */
export function useActivityTabs(path: string, inLms: boolean): (Tab | false)[] {
  const [picker] = useState(useMatch("/courses/:courseId/link/:ticket")?.pathname);
  return [
    inLms && { to: `${path}/activities`, label: activityWords.activities },
    picker !== undefined && { to: picker, label: activityWords.add },
  ];
}
