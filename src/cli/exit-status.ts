export const ExitStatus = { done: 0, notDone: 1, wrongUsage: 2, paused: 3 } as const;
