import { describeMock, type Mocked, type MockUse } from '../core/mock-use.js';
import { clip, oneLine, plural } from '../core/text.js';

const MOST_NAMED = 4;

function renderMock(mock: MockUse): string {
  const { url, hits, times, isOff } = mock;
  const use = hits ? plural(hits, 'request') : 'no request has matched';
  const state = isOff ? ', now off' : hits === times ? ', used up' : '';
  return `${describeMock({ ...mock, url: clip(oneLine(url), 60) })} (${use}${state})`;
}

/** The line that keeps a proof under mocks from being taken for a real one. It is never left out for room. */
export function renderMocks({ mocks = [] }: Mocked): string[] {
  if (!mocks.length) return [];
  const lead = mocks.every(({ isOff }) => isOff) ? 'mocks are off, but this page was loaded with' : 'mocks are on';
  const rest = mocks.slice(0, -MOST_NAMED);
  const unmatched = rest.filter(({ hits }) => !hits).length;
  const more = rest.length ? `; and ${rest.length} more${unmatched ? `, ${unmatched} of them unmatched` : ''}` : '';
  return [`! ${lead}: ${mocks.slice(-MOST_NAMED).map(renderMock).join('; ')}${more}`];
}
