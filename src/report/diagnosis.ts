/** One thing that the doctor looked at. */
export interface Finding {
  topic: string;
  /** A `note` limits what can be done; a `problem` stops something that was asked for. */
  level: 'ok' | 'note' | 'problem';
  /** What was found, and where. */
  found: string;
  /** What does not work as a result. */
  blocks?: string;
  fix?: string;
}

export interface Diagnosis {
  version: string;
  /** True when no finding has the level `problem`. */
  ok: boolean;
  /** True when the doctor really tried the browser and the model. */
  live: boolean;
  findings: Finding[];
}

const MARKS = { ok: 'ok', note: '--', problem: 'X ' };

export function describeDiagnosis({ version, ok, live, findings }: Diagnosis): string {
  const lines = findings.flatMap(({ topic, level, found, blocks, fix }) => [
    `${MARKS[level]} ${topic}: ${found}`,
    ...(blocks ? [`   blocks: ${blocks}`] : []),
    ...(fix ? [`   fix: ${fix}`] : []),
  ]);
  const footer = live ? [] : ['Nothing was started or sent; a live check also tries the browser and the model.'];
  return [`jev-cdp-mcp ${version}: ${ok ? 'ready' : 'not ready'}`, ...lines, ...footer].join('\n');
}
