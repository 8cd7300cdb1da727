// The scales on which the matcher grades an element against the words that name it.

/** How well a name carries a label. */
export const Grade = {
  none: 0,
  /** The label and the name share words. Such an element is only ever a candidate, never a match. */
  resembles: 1,
  /** The label's words stand in the name, among others: "Linen apron" in "Linen apron strings". */
  part: 2,
  /** The label is the name without its count or aside: "Inbox" for "Inbox 3", "Zurich" for "Zurich (ZRH)". */
  lead: 3,
  /** The label matches other words that the element goes by, such as its placeholder. */
  alias: 4,
  /** Equal but for punctuation, accents and icons. */
  same: 5,
  /** Equal but for case, spacing and a field's colon or required mark. */
  exact: 6,
} as const;

export type Grade = (typeof Grade)[keyof typeof Grade];

/** How well an element's surroundings carry the words of `within`. */
export const Within = {
  none: 0,
  /** Every word is somewhere in the row or its sections. */
  scattered: 1,
  sectionPart: 2,
  rowPart: 3,
  /** The words are the whole name of a section. */
  section: 4,
  /** The words are a whole cell or line of the row, or the whole printed context. */
  row: 5,
} as const;

export type Within = (typeof Within)[keyof typeof Within];

/** The grades behind a match. */
export interface Evidence {
  /** How well the element's name carries the label. It is `exact` where no label was given. */
  grade: Grade;
  /** How well the element's row or section carries the words of `within`. Absent if no such words were given. */
  within?: Within;
}
