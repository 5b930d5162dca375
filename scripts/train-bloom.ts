import { writeFileSync } from "node:fs";
import { BLOOM_FOLDER } from "../src/ml/bloom/classifier.js";
import { trainBloom, trainingQuestions } from "../src/ml/bloom/train.js";

const { process, knowledge } = trainBloom(trainingQuestions());
const stored = JSON.stringify({ process: [...process], knowledge: [...knowledge] });
writeFileSync(new URL("weights.json", BLOOM_FOLDER), `${stored}\n`);
