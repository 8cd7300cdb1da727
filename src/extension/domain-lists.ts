import * as z from 'zod';
import { DomainPolicy } from '../safety/domains.js';

const KEY = 'domains';
const listsSchema = z.object({ allow: z.string(), deny: z.string() }).default({ allow: '', deny: '' });

/** The allow and deny lists, as the person typed them. */
export type DomainLists = z.output<typeof listsSchema>;

/** Throws `invalid_request` if an entry is no domain. */
export function domainPolicyOf({ allow, deny }: DomainLists): DomainPolicy {
  const entries = (text: string): string[] => text.split(/[\s,;]+/).filter(Boolean);
  return new DomainPolicy({ allow: entries(allow), deny: entries(deny), allowFileUrls: false });
}

export async function loadDomainLists(): Promise<DomainLists> {
  return listsSchema.parse((await chrome.storage.local.get(KEY))[KEY]);
}

export function saveDomainLists(lists: DomainLists): Promise<void> {
  return chrome.storage.local.set({ [KEY]: lists });
}
