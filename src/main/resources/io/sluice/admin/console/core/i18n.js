// Text is written in English where it is used, and zh.js translates it. A test holds the two together.
const STORED_AS = "sluice.language";

export const language = localStorage.getItem(STORED_AS) ?? (navigator.language.startsWith("zh") ? "zh-CN" : "en");

const translations = language === "zh-CN" ? (await import("./zh.js")).default : {};
const numbers = new Intl.NumberFormat(language);

document.documentElement.lang = language;

/** `english` is a literal, or words of a setting. Each `{name}` in it is replaced by that value. */
export function t(english, values = {}) {
  return (translations[english] ?? english).replace(/\{(\w+)\}/g, (_, name) =>
    typeof values[name] === "number" ? numbers.format(values[name]) : values[name],
  );
}

/** Both forms have `{n}` for the count. Chinese has one form, so only `many` is translated. */
export function plural(n, one, many) {
  return t(n === 1 && language === "en" ? one : many, { n });
}

/** The URL restores the view, so a reload is all that it takes. */
export function switchLanguage() {
  localStorage.setItem(STORED_AS, language === "en" ? "zh-CN" : "en");
  location.reload();
}
