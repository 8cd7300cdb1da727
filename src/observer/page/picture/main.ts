// The entry point of the script for pictures. It is sent to a document when a picture of it is first asked for.
import { OBSERVER_GLOBAL } from '../../page-protocol.js';
import type { Observer } from '../main.js';
import { draw } from './draw.js';
import { measureFit } from './fit.js';
import { hideScrollbar, holdStill, letGo } from './still.js';

(Reflect.get(globalThis, OBSERVER_GLOBAL) as Observer).extend((lent) => ({
  draw,
  hideScrollbar,
  holdStill: (hold) => holdStill(lent, hold),
  letGo,
  measureFit: () => measureFit(lent),
  shownBoxes: (ids) =>
    ids.map((id) => {
      const element = lent.findElement(id);
      const [face] = element ? lent.facesOf(element) : [];
      const [own] = face ? lent.boxesOf(face) : [];
      const { left, top, right, bottom } = own ?? new DOMRect();
      return (face && own && lent.clipOf(face, { left, top, right, bottom })) ?? null;
    }),
}));
