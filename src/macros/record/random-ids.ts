import { fold } from '../../observer/wording.js';
import { compact, type Hints } from '../file/macro.js';

/** The end of an id such as "field-aohkdbahq" or "_r_a_". Most generated ids have a digit, and are never hints. */
const RANDOM_END = /-([a-z]{9,})$|(_[a-z]_[a-z]+_)$/i;

/** A field with a caption can do without an id that looks random, which no later page would have. */
export function withoutRandomId(hints: Hints): Hints {
  const end = RANDOM_END.exec(hints.id ?? '')
    ?.slice(1)
    .find(Boolean);
  if (!end || !hints.caption || fold(hints.caption).replaceAll(' ', '').includes(fold(end))) return hints;
  return compact({ ...hints, id: undefined });
}
