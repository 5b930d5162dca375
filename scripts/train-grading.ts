import { writeFileSync } from "node:fs";
import { trainingQuestion, trainingSplits } from "../bench/support/grading.js";
import { PRIOR_FILE } from "../src/ml/grading/prior.js";
import { trainPrior } from "../src/ml/grading/train-prior.js";

const prior = trainPrior((await trainingSplits()).map(trainingQuestion));
writeFileSync(PRIOR_FILE, `${JSON.stringify(prior, null, 2)}\n`);
console.log(`Wrote ${prior.name}.`);
