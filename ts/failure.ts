import { reason } from "./files";

/** Takes the place of a playground that could not start. */
export function showFailure(root: HTMLElement, error: unknown, retry?: () => void): void {
  const message = document.createElement("p");
  message.role = "alert";
  message.textContent = `Skew could not start. ${reason(error)} `;
  if (retry) message.append(Object.assign(document.createElement("button"), { type: "button", textContent: "Try again", onclick: retry }));
  root.replaceChildren(message);
}
