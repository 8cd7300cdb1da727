import { quote } from '../core/text.js';

/** What a development server has drawn over the page when the app failed to build or to run. */
export interface DevError {
  /** Such as `Vite`. */
  tool: string;
  message: string;
}

export function describeDevError({ tool, message }: DevError): string {
  return `${tool} error overlay: ${quote(message, 400)}`;
}
