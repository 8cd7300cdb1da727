import { Failure } from '../core/failure.js';
import type { Mocked } from '../core/mock-use.js';
import type { Driver } from '../driver/driver.js';
import { renderMocks } from '../report/mocks.js';

/** Adds the session's mocks to a call's result, or to its failure, which one of them may have caused. */
export async function withMocks<Result extends Mocked>(driver: Driver, work: Promise<Result>): Promise<Result> {
  const result = await work.catch((error) => {
    const [line] = renderMocks({ mocks: driver.mocks() });
    throw line && error instanceof Failure ? new Failure(error.code, error.message, `${error.next}. ${line}`) : error;
  });
  const mocks = driver.mocks();
  return mocks ? { ...result, mocks } : result;
}
