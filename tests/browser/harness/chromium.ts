import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { LaunchOptions } from "@playwright/test";

/** The browser that the environment variable names, or else the first of `names` on PATH. */
export function findBrowser(variable: string, names: string[]): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  const path = process.env[variable] ?? onPath;
  if (!path) throw new Error(`${names[0]} is not on PATH. Install it, or set ${variable} to its path.`);
  return path;
}

export function launchOptions(): LaunchOptions {
  const executablePath = findBrowser("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
  return { executablePath, args: ["--disable-gpu", "--disable-quic"] };
}
