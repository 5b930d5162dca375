import { readFileSync } from "node:fs";
import { join } from "node:path";
import { questionContent } from "../../src/domain/question.js";
import type { RatedQuestion } from "./naep.js";

/** The error rates at which DT-QDC's own levels begin. */
export const DT_QDC_CUTS = [0.04, 0.09, 0.22, 0.375];

export interface LevelledQuestion extends RatedQuestion {
  level: number;
  file: "val" | "test";
}

interface Entry {
  question: string;
  shuffleOptions: { label: string; isRight: boolean }[];
  explain: string | null;
  keywords: string | null;
  /** These two are one-hot. */
  optionType: number[];
  chapterId: number[];
  difficulty: number;
  wrongRate: number;
}

/** The validation and test files of Wu et al.'s driving-test questions, which are for non-commercial research only. */
export function dtQdcQuestions(): LevelledQuestion[] {
  const folder = process.env.ITEMWISE_DT_QDC;
  if (!folder) throw new Error("Set ITEMWISE_DT_QDC to the folder that holds DT-QDC's val.json and test.json.");
  return (["val", "test"] as const).flatMap((file) =>
    (JSON.parse(readFileSync(join(folder, `${file}.json`), "utf8")) as Entry[]).map((entry) => ({
      content: questionContent({
        type: (["TRUE_FALSE", "SINGLE_CHOICE", "MULTIPLE_CHOICE"] as const)[entry.optionType.indexOf(1)],
        text: entry.question,
        options: entry.shuffleOptions.map(({ label: text, isRight: correct }) => ({
          text,
          correct,
          html: null,
          credit: Number(correct),
        })),
        explanation: entry.explain === "None" ? null : entry.explain,
        keywords: entry.keywords?.split("|") ?? [],
        chapter: String(entry.chapterId.indexOf(1)),
        language: "zh",
      }),
      errorRate: entry.wrongRate,
      level: entry.difficulty,
      file,
    })),
  );
}
