// What the page tells the consent guard about a press.

/** What the page says around a button that may be an answer to it. */
export interface Question {
  /** A script's `confirm` or `prompt`, a dialog in the page, or a part of the page such as a form. */
  place: 'script' | 'dialog' | 'page';
  title?: string;
  /** The text beside the title, without the words of buttons and fields. */
  lines: string[];
  buttons: number;
  fields: number;
  /** One of the fields takes a card's number. */
  takesCard?: boolean;
  /** The names of the picture beside the button's own words. */
  icons?: string[];
  /** The chosen option of the list just before the button, as in a menu of bulk actions. */
  choice?: string;
}

/** The page just before a press, against which a question that follows the press is compared. */
export interface PageBeforePress {
  text: string;
  /** The first texts of the rows, cards and sections beside those that hold the control. */
  neighbours: string[];
}
