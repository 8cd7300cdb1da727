import { LIMITS } from '../../../core/limits.js';
import type { ProxyPlan } from '../../../observer/page/input/kinds/proxy.js';
import { enterText } from '../enter-text.js';
import { readBack, type Writer } from './writer.js';

/** A console may read nothing but keys, and cannot take back what it has read, so it gets each key once. */
export const proxy: Writer<ProxyPlan> = {
  async write(ctx, document, { id, isPainted }, typing) {
    const keyByKey = typing.text.length <= LIMITS.keyByKeyCharacters;
    const reading = await enterText(ctx, { document, id }, { ...typing, keyByKey }, () =>
      readBack(ctx, document, { kind: 'proxy', ids: [id], typed: typing.text }),
    );
    return isPainted && reading?.verdict === 'different' && !reading.value
      ? { verdict: 'consumed', value: '' }
      : reading;
  },
};
