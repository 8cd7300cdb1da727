import { foldBare } from './wording.js';

const TRASH_CAN = /\b(?:trash(?:can)?|garbage|dustbin|wastebasket|delete)\b|^(?:recycle )?bin\b|🗑/u;
/** Pictures that have a trash can or the word in their name, and do something else. */
const OTHER_PICTURE = /\b(?:restore|undo|up|off|left|back(?:space)?)\b/;
/** Labels that do not say whether anything is lost. Beside any other, such as "Show trash", the picture is only a sign. */
const VAGUE = /^(?:remove|discard|empty)\b|^\P{L}*$/iu;

/** Whether a trash can says what the label leaves open. */
export function deletesByIcon(label: string, icons: readonly string[] = []): boolean {
  const isTrashCan = icons.some((icon) => TRASH_CAN.test(icon)) && !icons.some((icon) => OTHER_PICTURE.test(icon));
  return (isTrashCan || label.includes('🗑')) && VAGUE.test(foldBare(label));
}
