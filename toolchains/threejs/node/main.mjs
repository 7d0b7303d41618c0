// Runs program.js, and writes a report: a line of JSON, then each part's arrays.

import { appendFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { openPage, settlePage } from "./browser.mjs";
import { diagnostics, dropped, fail, hasFailed, listenToWarnings } from "./diagnostics.mjs";
import { Library } from "./library.mjs";
import { runProgram } from "./program.mjs";
import { Stage } from "./stage.mjs";
import { survey } from "./survey.mjs";

const [folder, report, mostTriangles] = process.argv.slice(2);
const three = await import(pathToFileURL(`${folder}/build/three.module.js`));
const stage = new Stage(three);
const library = new Library(folder, { ...three, ...stage.standIns });
const exit = process.exit;

function stop(error) {
  fail(error);
  exit();
}

function writeReport(status) {
  let found = { parts: [], facts: [] };
  if (status) fail(`The program exited with status ${status}.`);
  try {
    if (!hasFailed()) found = survey(three, stage, Number(mostTriangles));
  } catch (error) {
    fail(error);
  }
  const parts = found.parts.map(({ name, points, faces }) => ({
    name,
    vertices: points.length / 3,
    faces: faces.length / 3,
  }));
  writeFileSync(report, JSON.stringify({ diagnostics, dropped, facts: found.facts, parts }) + "\n");
  for (const { points, colours, faces } of found.parts) {
    for (const array of [points, colours, faces]) appendFileSync(report, array);
  }
}

openPage();
listenToWarnings();
Object.assign(globalThis, stage.readyMade(), {
  THREE: library.three,
  OrbitControls: library.three.OrbitControls,
});
process.on("uncaughtException", stop).on("unhandledRejection", stop).on("exit", writeReport);
writeFileSync(report, ""); // from here on, what goes wrong is the program's doing
try {
  const exported = await runProgram(library);
  await settlePage(() => stage.rendered);
  stage.offer(exported);
} catch (error) {
  stop(error);
}
exit();
