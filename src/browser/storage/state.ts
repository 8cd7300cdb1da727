// Cookies and site data, in the format of Playwright's `storageState`.
import * as z from 'zod';
import { isNetworkUrl, parseUrl } from '../../safety/hosts.js';

function isWebAddress(text: string): boolean {
  const url = parseUrl(text);
  return url !== undefined && isNetworkUrl(url) && url.protocol.startsWith('http');
}

const webAddress = z.string().refine(isWebAddress, 'is not an http or https address');

const cookie = z
  .object({
    name: z.string(),
    value: z.string(),
    url: webAddress.optional(),
    domain: z.string().optional(),
    path: z.string().optional(),
    /** Seconds since 1970, or -1 for a cookie that ends with the browser. */
    expires: z.number().optional(),
    httpOnly: z.boolean().optional(),
    secure: z.boolean().optional(),
    sameSite: z.enum(['Strict', 'Lax', 'None']).optional(),
    partitionKey: z.string().optional(),
    _crHasCrossSiteAncestor: z.boolean().optional(),
  })
  .refine(({ url, domain }) => Boolean(url ?? domain), 'needs a domain or a url');

const keyPath = { keyPath: z.string().optional(), keyPathArray: z.array(z.string()).optional() };
const data = z.unknown().optional();

const database = z.object({
  name: z.string(),
  version: z.int().min(1),
  stores: z.array(
    z.object({
      name: z.string(),
      autoIncrement: z.boolean(),
      ...keyPath,
      records: z.array(z.object({ key: data, keyEncoded: data, value: data, valueEncoded: data })),
      indexes: z.array(z.object({ name: z.string(), ...keyPath, multiEntry: z.boolean(), unique: z.boolean() })),
    }),
  ),
});

const siteData = z.object({
  origin: webAddress.transform((address) => new URL(address).origin),
  localStorage: z.array(z.object({ name: z.string(), value: z.string() })).default([]),
  indexedDB: z.array(database).optional(),
  /** The origin's private file system, which is never loaded. */
  opfs: z.array(z.unknown()).optional(),
});

export const STORAGE_STATE = z.object({
  cookies: z.array(cookie).default([]),
  origins: z.array(siteData).default([]),
  /** Passkeys, which are never loaded. */
  credentials: z.array(z.unknown()).optional(),
});

export type StorageState = z.output<typeof STORAGE_STATE>;
export type SavedCookie = z.output<typeof cookie>;
export type SavedOrigin = z.output<typeof siteData>;
export type SavedDatabase = z.output<typeof database>;
