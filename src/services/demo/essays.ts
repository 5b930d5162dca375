import { questionContent } from "../../domain/question.js";
import type { ScriptedQuestion } from "./script.js";

function essay(
  name: string,
  difficulty: number,
  text: string,
  reference: string,
  typed: ScriptedQuestion["typed"],
): ScriptedQuestion {
  return {
    content: questionContent({ type: "ESSAY", name, text, referenceAnswers: [reference], maxScore: 2 }),
    difficulty,
    typed,
  };
}

const WATER_ENTERS = [
  "Water moves into the cell by osmosis",
  "Osmosis pulls water in through the membrane",
  "Water diffuses into the cell because there is more solute inside",
  "The water is hypotonic so it enters the cell by osmosis",
  "Water goes from low solute outside to high solute inside the cell",
];
const NO_WALL = [
  "and with no cell wall to hold it, the cell swells and bursts.",
  "so it swells until the membrane breaks, since animal cells have no wall.",
  "and there is no cell wall to resist the pressure.",
  "and it has no wall like a plant cell does, so it pops.",
];

export const OSMOSIS = essay(
  "Red blood cell in pure water",
  -0.1,
  "A red blood cell bursts when it is placed in pure water. Explain why.",
  "Water enters the cell by osmosis because the solute concentration is higher inside. The cell has no cell wall to resist the pressure, so it swells and bursts.",
  [
    {
      score: 0,
      parts: [
        [
          "Water leaves the cell by osmosis",
          "The salt rushes out of the cell",
          "Pure water has no oxygen in it",
          "The water dissolves the membrane",
        ],
        ["so it dies.", "and it falls apart.", "which makes it shrink and break."],
      ],
    },
    {
      score: 0,
      parts: [
        ["Because blood and water do not mix.", "It needs nutrients to survive.", "Not sure, maybe active transport?"],
      ],
    },
    { score: 1, parts: [WATER_ENTERS, ["", "all the time.", "very quickly.", "until it is equal."]] },
    {
      score: 1,
      parts: [
        ["It has no cell wall", "Animal cells do not have a wall"],
        ["to protect it.", "so they are weak."],
      ],
    },
    { score: 2, parts: [WATER_ENTERS, NO_WALL] },
  ],
);

const SHAPE_CHANGES = [
  "Heat denatures the enzyme and changes the shape of its active site",
  "The high temperature breaks the bonds that hold the active site in shape",
  "The enzyme is denatured so the active site changes shape",
  "The protein unfolds and loses the shape of the active site",
];

export const DENATURING = {
  ...essay(
    "Enzymes at high temperature",
    0,
    "Most human enzymes stop working above about 50 °C. Explain why.",
    "Heat denatures the enzyme, which changes the shape of its active site. The substrate no longer fits, so the reaction is not catalysed.",
    [
      {
        score: 0,
        parts: [
          [
            "The heat kills the enzymes",
            "The enzymes melt",
            "The molecules move too slowly",
            "The substrate is used up",
          ],
          ["so they stop.", "and cannot grow back.", "because the body is only 37 degrees."],
        ],
      },
      {
        score: 0,
        parts: [
          [
            "Because it is too hot for them.",
            "They run out of energy.",
            "The enzyme does not change shape, it just gets tired.",
          ],
        ],
      },
      {
        score: 1,
        parts: [
          [
            "They denature.",
            "The enzyme gets denatured by the heat.",
            "They are proteins and proteins denature.",
            "The shape changes.",
          ],
        ],
      },
      { score: 1, parts: [SHAPE_CHANGES, ["", "permanently.", "for good."]] },
      {
        score: 2,
        parts: [
          SHAPE_CHANGES,
          [
            "so the substrate no longer fits.",
            "and the substrate cannot bind any more.",
            "meaning no enzyme-substrate complex can form.",
            "so the substrate wont fit like a key in a lock.",
          ],
        ],
      },
    ],
  ),
  unmarked: 0.8,
};

const SOME_RESIST = [
  "A few bacteria already have a random mutation that makes them resistant.",
  "Some bacteria are resistant by chance because of a mutation.",
  "There is variation, and some carry a resistance gene.",
  "Mutations make a small number of the bacteria resistant.",
];
const THEY_BREED = [
  "They survive the antibiotic and pass the gene on, so resistance spreads.",
  "The others die, and the survivors reproduce until most are resistant.",
  "These survive and multiply, passing the allele to their offspring.",
  "The drug kills the rest so only they reproduce.",
];

export const RESISTANCE = {
  ...essay(
    "Antibiotic resistance",
    0.5,
    "Explain how a population of bacteria becomes resistant to an antibiotic.",
    "By random mutation a few bacteria are already resistant. They survive the antibiotic and reproduce, passing the gene on, so resistance becomes common.",
    [
      {
        score: 0,
        parts: [
          [
            "The bacteria get used to the antibiotic",
            "The bacteria learn to fight the drug",
            "The person becomes immune to the antibiotic",
            "The bacteria mutate because they need to",
          ],
          ["over time.", "after taking it too often.", "so it stops working."],
        ],
      },
      { score: 1, parts: [SOME_RESIST] },
      { score: 1, parts: [["Natural selection.", "The strongest ones live.", "Survival of the fittest."], THEY_BREED] },
      { score: 2, parts: [SOME_RESIST, THEY_BREED] },
    ],
  ),
  unmarked: 1,
};
