import { HighlightStyle, StreamLanguage, type StreamParser, syntaxHighlighting } from "@codemirror/language";
import { cpp } from "@codemirror/legacy-modes/mode/clike";
import { json } from "@codemirror/legacy-modes/mode/javascript";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import { tags } from "@lezer/highlight";

const number = /0[fdx][\da-f]+u?|\d+(?:\.\d*)?(?:e[+-]?\d+)?[uif]?/i;
const comments = [
  { regex: /\/\/.*/, token: "comment" },
  { regex: /\/\*.*?\*\//, token: "comment" },
];
const languageData = { commentTokens: { line: "//" } };

const cudaWord = /^(?:__|(?:thread|block|grid)(?:Idx|Dim)$)/;
const cuda: StreamParser<unknown> = {
  ...cpp,
  token(stream, state) {
    const style = cpp.token(stream, state);
    if (style !== "variable" && style !== "def" && style !== "builtin") return style;
    if (cudaWord.test(stream.current())) return "atom";
    return /^(?:float|double|u?int|u?char)[1-4]$/.test(stream.current()) ? "type" : null;
  },
};

const ptx = simpleMode({
  start: [
    ...comments,
    { regex: /\s*\.(?:loc|file)\b.*/, token: "comment", sol: true },
    { regex: /"[^"]*"/, token: "string" },
    { regex: /%(?:n?tid|n?ctaid|laneid|warpid)(?:\.[xyz])?|@!?%\w+|\$[\w$]+/, token: "atom" },
    { regex: /%\w+/ },
    { regex: /\.(?:[usbf]\d+|bf16|pred|v\d)\b/, token: "type" },
    { regex: /\.\w+|[a-z]+\d?(?=\.)|(?:bra|ret|call|trap|exit)\b/, token: "keyword" },
    { regex: /[a-z_][\w$]*/i },
    { regex: number, token: "number" },
  ],
  languageData,
});

const wgsl = simpleMode({
  start: [
    ...comments,
    { regex: /@\w+/, token: "atom" },
    {
      regex:
        /(?:fn|let|var|const|struct|if|else|loop|for|while|break|continue|continuing|return|switch|case|default|enable|override)\b/,
      token: "keyword",
    },
    { regex: /(?:[uif]32|f16|bool|vec[234][uif]?|array|atomic|ptr)\b/, token: "type" },
    { regex: /[a-z_]\w*/i },
    { regex: number, token: "number" },
  ],
  languageData,
});

export const languages = {
  CUDA: StreamLanguage.define(cuda),
  PTX: StreamLanguage.define(ptx),
  WGSL: StreamLanguage.define(wgsl),
  Text: [],
  JSON: StreamLanguage.define({ ...json, tokenTable: { property: tags.propertyName } }),
};

export const highlighting = syntaxHighlighting(
  HighlightStyle.define([
    { tag: [tags.comment, tags.meta], color: "var(--faint)" },
    { tag: [tags.keyword, tags.propertyName], color: "var(--indigo)" },
    { tag: tags.typeName, color: "var(--teal)" },
    { tag: tags.atom, color: "var(--madder)" },
    { tag: [tags.number, tags.string], color: "var(--ochre)" },
  ]),
);
