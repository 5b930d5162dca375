import { createContext, use } from "react";
import type { CourseFrameQuery } from "../generated/graphql";

export type Course = NonNullable<CourseFrameQuery["course"]> & {
  /** Its route, which those of its pages start with. */
  path: string;
};

export const CourseContext = createContext<Course | null>(null);

/** For the pages of a course. */
export function useCourse(): Course {
  return use(CourseContext)!;
}
