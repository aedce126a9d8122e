// embed.js. It runs as a module or as a classic script, since site generators differ in which they write.

const element = `./${RELEASE_FOLDER}/element.js`;
const classic = document.currentScript as HTMLScriptElement | null;
void import(classic ? new URL(element, classic.src).href : element);
