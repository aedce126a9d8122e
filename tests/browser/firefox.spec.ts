// A smoke test in the Firefox that is installed. Playwright drives only its own build, so a page plays the user here.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, fragment, test } from "./harness";
import { findBrowser } from "./harness/chromium";
import { AVRO, PROTOBUF, reviewOf } from "./harness/samples";

/** Runs in Firefox. For each playground it reports the verdict, pastes the first version over the second, and reports again. */
async function playUser(firstVersions: Record<string, string>): Promise<void> {
  const roots: Record<string, () => ParentNode | null | undefined> = {
    page: () => document.querySelector("iframe")?.contentDocument,
    embed: () => document.querySelector("skew-playground")?.shadowRoot,
  };
  for (const [name, root] of Object.entries(roots)) {
    const last = async (selector: string) => {
      for (;;) {
        const found = [...(root()?.querySelectorAll<HTMLElement>(selector) ?? [])].at(-1);
        if (found) return found;
        await new Promise((resolve) => setTimeout(resolve, 50));
      }
    };
    const before = (await last("[data-verdict]")).dataset.verdict;
    await fetch(`/seen/${name} ${before}`);
    const editor = await last(".cm-content");
    editor.focus();
    const command = navigator.userAgent.includes("Mac") ? { metaKey: true } : { ctrlKey: true };
    editor.dispatchEvent(new KeyboardEvent("keydown", { key: "a", bubbles: true, cancelable: true, ...command }));
    editor.dispatchEvent(new ClipboardEvent("paste", { bubbles: true, cancelable: true, dataType: "text/plain", data: firstVersions[name] } as ClipboardEventInit));
    await fetch(`/seen/${name} ${(await last(`[data-verdict]:not([data-verdict=${before}])`)).dataset.verdict}`);
  }
}

test("Firefox checks and edits in the page and in an embed", async ({ server }, info) => {
  server.texts.set(
    "/index.html",
    `<!doctype html><script src="/skew/embed.js"></script>
    <skew-playground review="${fragment(reviewOf(PROTOBUF))}"></skew-playground>
    <iframe src="/skew/${fragment(reviewOf(AVRO))}" width="1200" height="800"></iframe>
    <script>(${playUser.toString()})(${JSON.stringify({ page: AVRO[0], embed: PROTOBUF[0] })})</script>`,
  );
  const profile = info.outputPath("profile");
  await mkdir(profile);
  // Firefox's own services are sent to the test's server, so that nothing leaves this machine.
  const proxy = { type: 1, http: "127.0.0.1", ssl: "127.0.0.1", http_port: server.port, ssl_port: server.port, failover_direct: false, allow_bypass: false };
  const preferences = Object.entries(proxy).map(([key, value]) => `user_pref("network.proxy.${key}", ${JSON.stringify(value)});\n`);
  await writeFile(join(profile, "user.js"), `${preferences.join("")}user_pref("network.dns.disabled", true);`);

  const options = ["--headless", "--no-remote", "--profile", profile, server.origin];
  const firefox = spawn(findBrowser("FIREFOX", ["firefox-esr", "firefox"]), options, { stdio: "ignore" });
  const exited = once(firefox, "exit");
  try {
    const seen = () => server.requests.flatMap((path) => /^\/seen\/(.*)/.exec(path)?.[1] ?? []);
    await expect.poll(seen, { timeout: 180_000 }).toEqual(["page refused", "page accepted", "embed refused", "embed accepted"]);
  } finally {
    firefox.kill();
    await exited;
  }
});
