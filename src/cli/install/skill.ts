import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { SERVER_NAME } from './entry.js';
import { packageRoot, SKILL_FILE } from './lasting-paths.js';
import { type Edit, editUserFile, isLink, removeIfEmpty } from './user-file.js';

export function skillFileIn(skills: string): string {
  return join(skills, SERVER_NAME, 'SKILL.md');
}

export async function installSkill(file: string): Promise<Edit> {
  if (await isLinked(file)) return { change: 'none' };
  const text = await shippedSkill();
  return editUserFile(file, () => ({ text, backUp: true }));
}

export async function removeSkill(file: string): Promise<Edit> {
  if (await isLinked(file)) return { change: 'none' };
  const shipped = await shippedSkill();
  const edit = await editUserFile(file, (text) => ({ text: undefined, backUp: text !== shipped }));
  if (edit.change !== 'none') await removeIfEmpty(dirname(file), dirname(dirname(file)));
  return edit;
}

/** A link was made by the user or by a skill manager, and may lead into a checkout. */
async function isLinked(file: string): Promise<boolean> {
  return (await isLink(dirname(file))) || isLink(file);
}

function shippedSkill(): Promise<string> {
  return readFile(join(packageRoot(), SKILL_FILE), 'utf8');
}
