// One tokenizer for JSON with comments, Protobuf and Avro IDL. It needs no word of the format, and three grammars would
// add more to the download than they would to the colours.

import { StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { classHighlighter } from "@lezer/highlight";

const KEYWORDS = new Set(
  `syntax edition package import option message enum oneof map reserved extend extensions service rpc returns stream
  optional required repeated group namespace protocol schema record error fixed union array`.split(/\s+/),
);

function token(stream: StringStream, state: { inComment: boolean }): string | null {
  if (state.inComment || stream.match("/*")) {
    state.inComment = !stream.match(/^.*?\*\//);
    if (state.inComment) stream.skipToEnd();
    return "comment";
  }
  if (stream.eatSpace()) return null;
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match(/^"(?:[^"\\]|\\.)*"?/)) return stream.match(/^\s*:/, false) ? "propertyName" : "string";
  if (stream.match(/^-?\d[\w.+-]*|^(?:true|false|null)\b/)) return "number";
  if (stream.match(/^[\w.]+/)) return KEYWORDS.has(stream.current()) && !stream.match(/^\s*=\s*\d/, false) ? "keyword" : null;
  stream.next();
  return null;
}

export const highlighting = [
  StreamLanguage.define({ token, startState: () => ({ inComment: false }) }),
  syntaxHighlighting(classHighlighter),
];
