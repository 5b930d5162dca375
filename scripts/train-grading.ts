import { writeFileSync } from "node:fs";
import { CORPORA, trainingQuestion, trainingSplits } from "../bench/support/grading.js";
import { PRIOR_FILE } from "../src/ml/grading/prior.js";
import { trainPrior } from "../src/ml/grading/train-prior.js";

const corpora = process.argv.length > 2 ? process.argv.slice(2) : CORPORA;
const prior = trainPrior((await trainingSplits(corpora)).map(trainingQuestion));
writeFileSync(PRIOR_FILE, `${JSON.stringify(prior, null, 2)}\n`);
console.log(`Wrote ${prior.name}.`);
