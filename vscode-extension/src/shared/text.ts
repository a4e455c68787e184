// Keeps a colleague's text as text in each place where VS Code would act on it.

/** Controls, direction marks and tag characters, which hide text or reorder it. */
const HIDDEN = /(?![\t\n\r])[\p{Cc}\p{Bidi_Control}\u2060-\u2064\u{E0000}-\u{E01EF}]/gu;
/** What is drawn as nothing. The group is what emoji and joined scripts need of it. */
const UNDRAWN =
  /(\p{Extended_Pictographic}(?:\ufe0f|\p{Emoji_Modifier})?\u200d?|[\d#*]\ufe0f\u20e3|[^\p{ASCII}\p{sc=Han}\p{DI}][\u200c\u200d])|\p{DI}/gu;
const ZERO_WIDTH_SPACE = "\u200b";
const EXCERPT_CHARS = 200;

function spelled(character: string): string {
  const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return `‹U+${code.padStart(4, "0")}›`;
}

/** Spells out the characters that would make a text look like another. */
export function visible(text: string): string {
  return text.replace(HIDDEN, spelled);
}

/** For what is about to leave, in which characters of no width could carry a message past its reviewer. */
export function whollyVisible(text: string): string {
  return visible(text).replace(UNDRAWN, (match, needed?: string) => needed ?? spelled(match));
}

/** For notifications, dialogs, titles and the status bar, which render links and `$(icon)`. */
export function inert(text: string): string {
  return visible(text).replace(/[\]$](?=\()|www(?=\.)/gi, `$&${ZERO_WIDTH_SPACE}`);
}

/** The start of a text, on one line. */
export function excerpt(text: string): string {
  const characters = [...text.slice(0, 4 * EXCERPT_CHARS).replace(/\s+/g, " ")];
  const isCut = characters.length > EXCERPT_CHARS || text.length > 4 * EXCERPT_CHARS;
  return `${characters.slice(0, EXCERPT_CHARS).join("").trim()}${isCut ? "…" : ""}`;
}

/** One line of Markdown that renders as exactly this text. */
export function markdownText(text: string): string {
  return visible(text)
    .replace(/[\r\n\u2028\u2029]+/g, " ")
    .replace(/[!-/:-@[-`{-~]/g, "\\$&")
    .replace(/^\s+/, (indent) => "\u00a0".repeat(indent.length));
}

/** A Markdown quotation, which wraps long lines where a code block would cut them off. */
export function markdownQuote(text: string): string {
  const lines = text.split(/\r\n|[\r\n]/);
  return lines.map((line) => `> ${markdownText(line) || "\u00a0"}`).join("  \n");
}

export function markdownCode(code: string, language: string | null): string {
  const longestRun = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  // Chat gives a meaning of its own to languages and tags that start with "vscode".
  const name = /^(?!vscode)[\w+#]+$/i.test(language ?? "") ? language : "";
  const shown = visible(code).replace(/<(?=\/?vscode)/gi, `<${ZERO_WIDTH_SPACE}`);
  return `${fence}${name}\n${shown}\n${fence}`;
}
