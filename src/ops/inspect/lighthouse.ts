import * as z from 'zod';
import { Failure } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import type { OpContext } from '../op-context.js';

const CATEGORIES = ['performance', 'accessibility', 'best-practices', 'seo'];
const METRICS = [
  'first-contentful-paint',
  'largest-contentful-paint',
  'total-blocking-time',
  'cumulative-layout-shift',
];
const FINDINGS_LISTED = 12;

const score = z.number().nullable();
const report = z.object({
  lighthouseVersion: z.string(),
  finalDisplayedUrl: z.string(),
  runtimeError: z.object({ message: z.string() }).optional(),
  categories: z.record(
    z.string(),
    z.object({ title: z.string(), score, auditRefs: z.array(z.object({ id: z.string(), weight: z.number() })) }),
  ),
  audits: z.record(z.string(), z.object({ title: z.string(), score, displayValue: z.string().optional() })),
});

export async function lighthouseEntries(ctx: OpContext, filter: string | undefined): Promise<string[]> {
  const { tab, deadline, session } = ctx;
  const { files, lighthouse } = ctx.host;
  const categories = filter
    ? filter
        .toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean)
    : CATEGORIES;
  if (!categories.every((name) => CATEGORIES.includes(name))) {
    throw new Failure(
      'invalid_request',
      `filter names Lighthouse's categories, not ${quote(filter ?? '')}`,
      `Use any of: ${CATEGORIES.join(', ')}`,
    );
  }
  if (!files || !lighthouse)
    throw new Failure('blocked_by_policy', 'Lighthouse cannot run from here', 'Inspect it through the server');
  if (session.domainPolicy.hasLists || session.isIsolated) {
    const why = session.isIsolated ? 'has the profile’s cookies, not this session’s' : 'the domain lists cannot hold';
    throw new Failure(
      'blocked_by_policy',
      `Lighthouse loads the page in a tab of its own, which ${why}`,
      'Use inspect what=performance',
    );
  }
  const isMobile = tab.devtools.emulation.settings.screen?.isMobile ?? false;
  const json = await lighthouse({ url: tab.frames.main.url, categories, isMobile }, deadline);
  const whole = JSON.parse(json, (_, value) =>
    typeof value === 'string' && !value.startsWith('data:') ? tab.shown(value) : value,
  );
  const { lighthouseVersion, finalDisplayedUrl, runtimeError, audits, categories: scored } = report.parse(whole);
  if (runtimeError)
    throw new Failure(
      'navigation_failed',
      `Lighthouse says ${quote(runtimeError.message, 300)}`,
      'Check that the address loads by itself',
    );
  const findings = Object.values(scored)
    .flatMap(({ auditRefs }) => auditRefs)
    .filter(({ id, weight }) => weight > 0 && !METRICS.includes(id) && (audits[id]?.score ?? 1) < 0.9)
    .sort((a, b) => b.weight - a.weight);
  return [
    `Lighthouse ${lighthouseVersion}, ${isMobile ? 'mobile' : 'desktop'}, ${finalDisplayedUrl}`,
    Object.values(scored)
      .map(({ title, score: share }) => `${title} ${share === null ? 'not scored' : Math.round(share * 100)}`)
      .join(', '),
    ...METRICS.flatMap((id) => (audits[id]?.displayValue ? `${audits[id].title} ${audits[id].displayValue}` : [])),
    ...[...new Set(findings.map(({ id }) => id))]
      .slice(0, FINDINGS_LISTED)
      .map((id) => `fails ${id}: ${audits[id]?.title}`),
    `whole report: ${await files.saveReport(`lighthouse-${Date.now()}.json`, JSON.stringify(whole))}`,
  ];
}
