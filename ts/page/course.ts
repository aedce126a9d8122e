// The address of the learning pages, and the progress made in them. Later releases must go on reading:
//   skew:lesson:ID  how many of that lesson's steps are done

import { attempt } from "./store";

const LESSON = "skew:lesson:";

/** Calls `show` with the address's fragment, now and when it changes, and hands links within the page to `visit`. */
export function watchAddress(show: (fragment: string) => void, visit: (hash: string) => void): void {
  const update = () => show(location.hash.slice(1));
  addEventListener("popstate", update);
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

/** Puts the eye and the keyboard where loading a page would. */
export function startAtTop(): void {
  scrollTo(0, 0);
  requestAnimationFrame(() => {
    const main = document.querySelector("main");
    main?.setAttribute("tabindex", "-1");
    main?.focus({ preventScroll: true });
  });
}

export function stepsDone(lesson: string): number {
  return Number(attempt(() => localStorage.getItem(LESSON + lesson))) || 0;
}

export function saveStepsDone(lesson: string, steps: number): void {
  attempt(() => localStorage.setItem(LESSON + lesson, String(Math.max(steps, stepsDone(lesson)))));
}
