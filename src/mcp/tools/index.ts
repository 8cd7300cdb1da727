import type { Tool } from '../tool.js';
import { actTool, assertTool, closeTool, observeTool, openTool, tabsTool } from './browsing.js';
import { goalTool } from './goal.js';
import { macroTool } from './macro.js';
import { doctorTool, sessionsTool } from './upkeep.js';

/** In the order in which clients list them. */
export const TOOLS: readonly Tool[] = [
  goalTool,
  openTool,
  observeTool,
  actTool,
  assertTool,
  macroTool,
  tabsTool,
  sessionsTool,
  closeTool,
  doctorTool,
];
