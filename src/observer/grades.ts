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
  /** The words are a part of a section's name: "Members" in "Former members". */
  sectionPart: 2,
  /** The words are a part of a cell or line: "Milk" in "Oat milk". The grades above this one are sure. */
  rowPart: 3,
  /** The words are a whole name but for its accents: "Pate" for "Pâté". */
  unaccented: 4,
  /** The words are several whole names together: "Ann Lee, Leeds". */
  together: 5,
  /** The words are a phrase that is set off in a section's name: "Basket" in "Basket (2 items)". */
  sectionPhrase: 6,
  /** The words are a phrase that is set off in the row, two cells side by side, or a column's header with its cell. */
  rowPhrase: 7,
  /** The words are the whole name of a section. */
  section: 8,
  /** The words are a whole cell or line of the row, or the whole printed context. */
  row: 9,
} as const;

export type Within = (typeof Within)[keyof typeof Within];

/** The grades behind a match. */
export interface Evidence {
  /** How well the element's name carries the label. It is `exact` where no label was given. */
  grade: Grade;
  /** How well the element's row or section carries the words of `within`. Absent if no such words were given. */
  within?: Within;
  /** The element only stands in for the kind that was named, as a text area does for an editor. */
  isStandIn?: boolean;
}
