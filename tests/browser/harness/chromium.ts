import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { LaunchOptions } from "@playwright/test";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** The browser that `CHROMIUM` names, or else the first on PATH. */
export function launchOptions(): LaunchOptions {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  const executablePath = process.env.CHROMIUM ?? onPath;
  if (!executablePath) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to a browser's path.");
  return { executablePath, args: ["--disable-gpu", "--disable-quic"] };
}
