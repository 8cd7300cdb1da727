import { Failure, messageOf } from '../../core/failure.js';

/** Whether an argument is meant as JSON. `{{name}}` and a label such as `[edit]` are not. */
export function isJson(argument: string): boolean {
  return /^\s*(?:\{(?!\{)|\[\s*(?:\{(?!\{)|\]\s*$))/.test(argument);
}

/** One object, or a list of them. */
export function itemsIn(json: string): unknown[] {
  try {
    return [JSON.parse(json)].flat();
  } catch (error) {
    throw new Failure(
      'invalid_request',
      `that is not JSON: ${messageOf(error)}`,
      'Put the whole of it in single quotes. Where the shell strips the quotes inside, write them as \\"',
    );
  }
}
