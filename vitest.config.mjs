import { defineConfig } from 'vitest/config';
import { buildConstants } from './scripts/lib/bundling.mjs';

const SLOW = 'tests/**/*.slow.test.ts';
const shared = { testTimeout: 60_000, hookTimeout: 120_000, maxWorkers: 2 };

export default defineConfig({
  define: await buildConstants(),
  test: {
    projects: [
      {
        extends: true,
        test: { ...shared, name: 'quick', include: ['tests/**/*.test.ts'], exclude: [SLOW] },
      },
      { extends: true, test: { ...shared, name: 'full', include: [SLOW] } },
    ],
  },
});
