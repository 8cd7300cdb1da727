// What the reference is made from. These are TypeScript, so main.mjs bundles this file to load it.
export { VARIABLES } from '../../src/app/settings/variables.js';
export { CHECKS } from '../../src/assertions/schema.js';
export { createProgram } from '../../src/cli/program.js';
export { FAILURE_CODES } from '../../src/core/failure.js';
export { LIMITS } from '../../src/core/limits.js';
export { askTool } from '../../src/mcp/tools/ask.js';
export { TOOLS } from '../../src/mcp/tools/index.js';
export { OPS } from '../../src/ops/schema.js';
