// The address of the learning pages, and the progress made in them. Later releases must go on reading:
//   skew:lesson-steps:ID  JSON: for each of that lesson's steps that is done, by its index, the value of the learner's choice
//   skew:lesson:ID        from the first release: how many steps are done, counted from the first

import { attempt } from "./store";

const STEPS = "skew:lesson-steps:";
const STEP_COUNT = "skew:lesson:";

/** Calls `show` with the address's fragment, now and when it changes, and hands links within the page to `visit`. */
export function watchAddress(show: (fragment: string) => void, visit: (hash: string) => void): void {
  const update = () => show(location.hash.slice(1));
  const scrolls = new Map<string, number>();
  // Every way off a page starts with a click, but for the browser's own buttons.
  addEventListener("click", () => scrolls.set(location.hash, scrollY), true);
  addEventListener("popstate", () => {
    update();
    scrollBackTo(scrolls.get(location.hash));
  });
  addEventListener("click", (event) => {
    const hash = event.target instanceof Element && event.target.closest("a[href^='#']")?.getAttribute("href");
    if (!hash || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (hash !== location.hash) visit(hash === "#" ? "" : hash);
    update();
    startAtTop();
  });
  update();
}

/** The browser tries this before the page has its content. So it is done each time the page grows, until the user acts. */
function scrollBackTo(top: number | undefined): void {
  if (!top) return;
  const observer = new ResizeObserver(() => scrollTo(0, top));
  observer.observe(document.body);
  const ended = new AbortController();
  const end = () => {
    observer.disconnect();
    ended.abort();
  };
  for (const type of ["wheel", "pointerdown", "keydown", "popstate"]) addEventListener(type, end, { capture: true, signal: ended.signal });
}

/** Puts the eye and the keyboard where loading a page would. */
export function startAtTop(): void {
  scrollTo(0, 0);
  requestAnimationFrame(() => {
    const main = document.querySelector("main");
    main?.setAttribute("tabindex", "-1");
    main?.focus({ preventScroll: true });
  });
}

function stepResults(lesson: string): Record<number, unknown> {
  const count = Number(attempt(() => localStorage.getItem(STEP_COUNT + lesson))) || 0;
  const results = attempt(() => JSON.parse(localStorage.getItem(STEPS + lesson) ?? "{}") as object);
  return { ...Array.from({ length: count }, () => ""), ...results };
}

export function stepResult(lesson: string, step: number): string | undefined {
  const choice = stepResults(lesson)[step];
  return typeof choice === "string" ? choice : undefined;
}

export function saveStepResult(lesson: string, step: number, choice: string): void {
  attempt(() => localStorage.setItem(STEPS + lesson, JSON.stringify({ ...stepResults(lesson), [step]: choice })));
}
