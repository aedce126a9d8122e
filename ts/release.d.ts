// What the build tells embed.js and service-worker.js about the release.

declare const RELEASE_FOLDER: string;
/** One on each line. */
declare const RELEASE_FILES: string;
/** The text of index.html. */
declare const RELEASE_PAGE: string;
