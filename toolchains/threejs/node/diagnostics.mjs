// Errors and warnings, each pinned to the program's own line.

import { format } from "node:util";

export const PROGRAM = "program.js";
export const diagnostics = [];
export const dropped = [];

const MOST_WARNINGS = 5;
Error.stackTraceLimit = 30;

// The innermost line of the program on an error's stack, or else on the present one.
export function programLine(error = new Error()) {
  const found = /(?:^|[ (])program\.js:(\d+)/m.exec(error?.stack);
  return found ? Number(found[1]) : null;
}

export const hasFailed = () => diagnostics[0]?.severity === "error";

export function fail(error) {
  const message = error instanceof Error ? `${error.name}: ${error.message}` : format(error);
  const line = error instanceof Error ? (error.programLine ?? programLine(error)) : null;
  if (!hasFailed()) diagnostics.unshift({ severity: "error", message, line });
}

// The model lacks something, but the program goes on, and what it does make is kept.
export function drop(message, line = programLine()) {
  if (dropped.length < MOST_WARNINGS) dropped.push({ severity: "error", message, line });
}

export function warn(message, line = programLine()) {
  if (diagnostics.length < MOST_WARNINGS && diagnostics.every((each) => each.message !== message)) {
    diagnostics.push({ severity: "warning", message, line });
  }
}

// three.js reports many mistakes on the console, and carries on.
export function listenToWarnings() {
  for (const level of ["warn", "error"]) {
    const print = console[level];
    console[level] = (...words) => {
      const message = words.filter((word) => typeof word === "string").join(" ");
      if (!message.startsWith("THREE.")) print(...words);
      else if (!/deprecated/.test(message)) warn(message);
    };
  }
}
