import { readFileSync, writeFileSync } from "node:fs";
import { trainParser } from "../src/ml/parsing/train.js";
import { attachmentScores, readTreebank } from "../src/ml/parsing/treebank.js";

const [out, test, ...training] = process.argv.slice(2);
if (training.length === 0) throw new Error("Usage: npm run train:parser -- OUT.bin TEST.conllu TRAIN.conllu…");

const parser = trainParser(readTreebank(training.map((path) => readFileSync(path, "utf8")).join("\n\n")));
writeFileSync(out, parser.toBytes());
console.log(attachmentScores(parser, readTreebank(readFileSync(test, "utf8")).sentences));
