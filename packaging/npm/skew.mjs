#!/usr/bin/env node
// @ts-check
// Runs the native command from the package for this platform. npm ships this file as it is, so its types are comments.

import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import process from "node:process";

const UNUSABLE = 2;
const name = `skew-cli-${process.platform}-${process.arch}`;

/** @returns {number} */
function run() {
  /** @type {string} */
  let command;
  try {
    command = createRequire(import.meta.url).resolve(`${name}/${process.platform === "win32" ? "skew.exe" : "skew"}`);
  } catch {
    process.stderr.write(`error: The package ${name} is missing. Install skew-cli with its optional dependencies.\n`);
    return UNUSABLE;
  }
  const { status, error } = spawnSync(command, process.argv.slice(2), { stdio: "inherit" });
  if (error) process.stderr.write(`error: Cannot run ${command}: ${error.message}\n`);
  return status ?? UNUSABLE;
}

process.exitCode = run();
