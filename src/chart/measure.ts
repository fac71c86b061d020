// The width of text, with no canvas to ask. ECharts' own guess takes every letter beyond ASCII to be as wide as Chinese.

/** In parts of the font's size. The first that matches counts. */
const WIDTHS: readonly (readonly [RegExp, number])[] = [
  [/\p{M}/u, 0],
  [/[ !'(),./:;I[\]fijlrt|-]/, 0.31],
  [/[mwMW%@…\u2e80-\u{10ffff}]/u, 1],
  [/\p{Lu}/u, 0.67],
]

export function textWidth(text: string, fontSize: number): number {
  let width = 0
  for (const letter of text) width += WIDTHS.find(([letters]) => letters.test(letter))?.[1] ?? 0.58
  return width * fontSize
}
