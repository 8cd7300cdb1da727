import type { OpContext } from './op-context.js';

/** Whether the browser shares its clipboard, camera and the like with a person: it is attached, or has windows. */
export async function isPersonsBrowser({ host, session, deadline }: OpContext): Promise<boolean> {
  return host.isAttached?.() !== false || !(await session.startBrowser(deadline)).options.headless;
}

/** Gets consent to `action`, which completes "this would …". `label` is what `consent_to` has to name. */
export async function requireAccess(ctx: OpContext, label: string, action: string): Promise<boolean> {
  // Consent is given on a tab.
  if (!ctx.session.current) await ctx.session.openTab(ctx.deadline);
  return ctx.consent.require({ kind: 'access', label, action });
}
