import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/browser/harness/chromium";

export default defineConfig({
  testDir: "tests/browser",
  outputDir: "target/browser-tests",
  reporter: "list",
  forbidOnly: Boolean(process.env.CI),
  // Tests wait for conditions, so these limits only end a failure. They are long enough for a slow, busy machine.
  timeout: 240_000,
  expect: { timeout: 45_000 },
  use: {
    launchOptions: launchOptions(),
    viewport: { width: 1440, height: 900 },
    actionTimeout: 45_000,
    serviceWorkers: "block",
    screenshot: "only-on-failure",
  },
});
