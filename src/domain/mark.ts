export const MARK_ORIGINS = ["LMS", "KEY", "RANDOM_PICK", "MODEL_PICK", "INSTRUCTOR_PICK", "SUGGESTION"] as const;
export type MarkOrigin = (typeof MARK_ORIGINS)[number];

/** Answers chosen for marking by what they say are no fair sample, so they bias a half-marked question's difficulty. */
export const SELECTED_BY_CONTENT: readonly MarkOrigin[] = ["MODEL_PICK", "INSTRUCTOR_PICK", "SUGGESTION"];
