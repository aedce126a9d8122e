// Files, folders and text that are dropped, pasted or chosen.

/** `limits::REVIEW_BYTES`, checked here so that a huge drop is rejected before it is read. */
const MOST_BYTES = 64 * 1024 * 1024;
/** A container file is wanted for its schema and first records, however long it is. */
const CONTAINER_BYTES = 8 * 1024 * 1024;

interface Found {
  path: string;
  file: Blob;
}

type Receive = (files: { path: string; bytes: Uint8Array }[], refusal?: string) => void;

export function chooseFiles(folder: boolean, receive: Receive): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.webkitdirectory = folder;
  input.onchange = () => {
    const found = [...(input.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
    void deliver(Promise.resolve(found.filter(({ path }) => !path.split("/").slice(1).some(isClutter))), receive);
  };
  input.click();
}

/** The first file of a drop, or of a file input's change. */
export function fileOf(event: Event): File | undefined {
  const input = event.target instanceof HTMLInputElement ? event.target : undefined;
  const file = (event instanceof DragEvent ? event.dataTransfer : input)?.files?.[0];
  if (file) event.preventDefault();
  // Otherwise choosing the same file again would be no change.
  if (input) input.value = "";
  return file;
}

export function textFile(text: string): File {
  return new File([text], "");
}

/** Takes drops, pastes and the undo keys, wherever a field or the editor has no use of its own for them. */
export function watchInput(root: HTMLElement, wholePage: boolean, receive: Receive, undo: (redo: boolean) => void): void {
  const target = wholePage ? document.body : root;
  // The learning pages hide the user's review, which must not change out of sight.
  const isInSight = () => !root.querySelector(".learn");
  // Nor may it change behind a dialog, unless that is the one for opening things.
  const dialog = () => root.querySelector("dialog[open]");
  const takesInput = () => isInSight() && dialog()?.querySelector("[data-takes-input]") !== null;
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") && isInSight();
  const take = (event: Event, data: DataTransfer | null) => {
    if (!data || !takesInput()) return;
    // Word processors put a picture of copied text beside the text itself.
    const text = [...data.files].every(({ type }) => type.startsWith("image/")) ? data.getData("text") : "";
    if (text ? isEditable(event) : data.files.length === 0 || isForMessages(event)) return;
    event.preventDefault();
    event.stopPropagation();
    void deliver(text ? Promise.resolve([{ path: "", file: new Blob([text]) }]) : contents(data), receive);
  };
  // These capture, so that files dropped on the editor are opened and not inserted.
  target.addEventListener("paste", (event) => take(event, event.clipboardData), true);
  target.addEventListener("drop", (event) => (root.removeAttribute("data-dropping"), take(event, event.dataTransfer)), true);
  target.addEventListener("dragleave", () => root.removeAttribute("data-dropping"));
  target.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    // Left to itself, the browser would leave the page to show the file.
    event.preventDefault();
    if (takesInput()) root.setAttribute("data-dropping", "");
    else if (event.dataTransfer) event.dataTransfer.dropEffect = "none";
  });
  // The browser's own undo goes to whatever was last edited, wherever the focus is.
  const guardUndo = (event: InputEvent) => {
    const open = dialog();
    if (!open || !event.inputType.startsWith("history") || event.composedPath().includes(open)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  target.addEventListener("beforeinput", guardUndo, true);
  target.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || isEditable(event)) return;
    if (!isInSight() || dialog()) return;
    event.preventDefault();
    undo(event.shiftKey);
  });
}

function isEditable(event: Event): boolean {
  const [element] = event.composedPath();
  return element instanceof Element && element.closest("textarea, input:not([type=checkbox]), .cm-editor") !== null;
}

/** The form for the user's own messages reads the files that are dropped on it. */
function isForMessages(event: Event): boolean {
  return event.composedPath().some((it) => it instanceof HTMLElement && "takesMessages" in it.dataset);
}

function isClutter(name: string): boolean {
  return name.startsWith(".") || name === "node_modules";
}

/** A transfer can be read only during its event, so nothing here may wait before it has been. */
async function contents(data: DataTransfer): Promise<Found[]> {
  const items = [...data.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? walk(entry) : Promise.resolve(file ? [{ path: file.name, file }] : []);
  });
  return (await Promise.all(items)).flat();
}

async function walk(entry: FileSystemEntry): Promise<Found[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Found[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.filter(({ name }) => !isClutter(name)).map(walk))));
  }
}

async function deliver(finding: Promise<Found[]>, receive: Receive): Promise<void> {
  let files;
  try {
    const found = (await finding).map(({ path, file }) => ({
      path,
      file: path.endsWith(".avro") ? file.slice(0, CONTAINER_BYTES) : file,
    }));
    const size = found.reduce((sum, { file }) => sum + file.size, 0);
    if (found.length === 0) return receive([], "There are no files in that folder.");
    if (size > MOST_BYTES) return receive([], `That is ${Math.ceil(size / 2 ** 20)} MB, and the limit is 64 MB for a review.`);
    files = await Promise.all(found.map(async ({ path, file }) => ({ path, bytes: new Uint8Array(await file.arrayBuffer()) })));
  } catch (error) {
    return receive([], `The browser couldn't read that. ${error instanceof Error ? error.message : ""}`);
  }
  receive(files);
}
