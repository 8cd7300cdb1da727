import type { Tool } from '../tool.js';
import { actTool, assertTool, closeTool, observeTool, openTool, tabsTool } from './browsing.js';

/** In the order in which clients list them. */
export const TOOLS: readonly Tool[] = [openTool, observeTool, actTool, assertTool, tabsTool, closeTool];
