// The entry point of the script that reads lists. It is sent to a document when one of its lists is first asked for.
import { OBSERVER_GLOBAL } from '../../page-protocol.js';
import type { Observer } from '../main.js';
import { findLists } from './find.js';
import { observer } from './observer.js';
import { pullRows } from './pull.js';
import { listState } from './state.js';

(Reflect.get(globalThis, OBSERVER_GLOBAL) as Observer).extend((lent) => {
  Object.assign(observer, lent);
  return { findLists, listState, pullRows };
});
