import { DatasetBuilder } from "../../src/domain/dataset-builder.js";
import { ResponseStatus } from "../../src/domain/dataset.js";
import { questionContent } from "../../src/domain/question.js";
import { ReviewRequest } from "../../src/entities/index.js";
import { globalId, localId } from "../../src/resolvers/support/ids.js";
import { importDataset } from "../../src/services/imports.js";
import { storeMaterial } from "../../src/services/materials.js";
import { approveSuggestions } from "../../src/services/marking/approvals.js";
import { loadMarking } from "../../src/services/marking/state.js";
import type { TestServer } from "./server.js";

/** A quiz of choice questions and one essay, which half of the class awaits a mark for. Every text holds `word`. */
export function wordedDataset(word: string, questionCount: number, studentCount: number) {
  const builder = new DatasetBuilder();
  const quiz = builder.addQuiz({ name: `${word} quiz`, source: "FILE", aliases: [`test:${word}`] });
  const options = [true, false].map((correct) => ({
    text: `${word} option ${correct}`,
    html: null,
    correct,
    credit: Number(correct),
  }));
  for (let index = 0; index < questionCount; index++) {
    const kind =
      index === 0
        ? { type: "ESSAY" as const, referenceAnswers: [`${word} reference`] }
        : { type: "SINGLE_CHOICE" as const, options };
    const content = questionContent({ text: `${word} question ${index}`, chapter: `${word} chapter`, ...kind });
    builder.addItem(quiz, {
      question: builder.addQuestion({ id: `q${index}`, aliases: [`plain:q${index}`], content }),
    });
  }
  for (let index = 0; index < studentCount; index++) {
    const [name, sections] = [`${word} student ${index}`, [`${word} section ${index % 2}`]];
    const student = builder.addStudent({ id: name, name, sections, aliases: [{ kind: "FILE_ID", value: name }] });
    const attempt = builder.addAttempt({ quiz, student });
    const status = index % 2 ? ResponseStatus.AWAITING_MARK : ResponseStatus.MARKED;
    builder.responses.add(attempt, 0, status, Number(index % 4 === 0), { text: `${word} essay ${index}` });
    for (let question = 1; question < questionCount; question++) {
      const right = (index * 7 + question * 3) % studentCount <= index;
      builder.responses.add(attempt, question, ResponseStatus.MARKED, Number(right), { chosen: right ? 1 : 2 });
    }
  }
  return builder.build();
}

/** A course with at least one object of every type. `unlisted` holds the ids that no field of the schema lists. */
export async function fillCourse(server: TestServer, word: string) {
  const id = await server.course(word);
  await importDataset(server.ctx, localId("Course", id), word, wordedDataset(word, 10, 8));
  await storeMaterial(server.ctx, localId("Course", id), {
    name: `${word}.md`,
    pages: [`${word} question: reference`],
  });
  const { course } = await server.admin.query(`{ course(id: "${id}") {
    questions(first: 2) { nodes { id } } students(first: 1) { nodes { id } } } }`);
  const questionIds = course.questions.nodes.map((question: { id: string }) => question.id);
  const { activity } = await server.admin.mutate(
    "activityCreate",
    { courseId: id, name: word, questionIds },
    "activity { id }",
  );
  await server.admin.mutate("activityExceptionSet", {
    activityId: activity.id,
    studentId: course.students.nodes[0].id,
    attemptLimit: 2,
  });
  const unlisted = [await server.admin.upload(id, `${word}.csv`, `student,q1\n${word},1\n`)];
  const [quiz] = await server.ctx.db.query<{ id: number }>(`SELECT id FROM quiz WHERE "courseId" = $1`, [
    localId("Course", id),
  ]);
  const { revision, suggestions } = await loadMarking(server.ctx, quiz.id);
  const request = { revision, scope: "ALL" as const, questionId: null, responses: [suggestions[0].response] };
  unlisted.push(globalId("Approval", (await approveSuggestions(server.ctx, quiz.id, request)).id));
  const { attemptId, questionId } = suggestions[0].response;
  await server.ctx.db.insert(ReviewRequest, [
    {
      courseId: localId("Course", id),
      attemptId,
      questionId,
      message: `${word} student asks`,
      score: 0,
      suggested: true,
    },
  ]);
  await server.admin.mutate("calibrationStart", { courseId: id });
  await server.settled(id);
  return { id, unlisted };
}
