/** What a mock does to the requests that fit it. With neither `status` nor `abort`, it only delays them. */
export interface MockRule {
  url: string;
  method?: string;
  status?: number;
  abort?: boolean;
  delayMs?: number;
  times?: number;
}

/** A mock, as a reply tells of it. */
export interface MockUse extends MockRule {
  /** How many requests it has taken. */
  hits: number;
  /** It has been reset or replaced, but the page still shows what it did. */
  isOff?: boolean;
}

/** A result that may rest on mocks, and not on the server. */
export interface Mocked {
  mocks?: MockUse[];
}

/** Such as `POST /api/save → 500 after 200ms`. */
export function describeMock({ url, method, status, abort, delayMs }: MockRule): string {
  const outcome = abort ? 'aborted' : (status ?? 'sent on');
  return `${method ? `${method} ` : ''}${url} → ${outcome}${delayMs ? ` after ${delayMs}ms` : ''}`;
}
