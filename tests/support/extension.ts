import { join } from 'node:path';
import { afterAll, expect, onTestFinished } from 'vitest';
import { launchBrowser } from '../../scripts/lib/bare-cdp.mjs';
import { browserPath } from '../../scripts/lib/browser.mjs';
import { ROOT } from '../../scripts/lib/paths.mjs';

export const EXTENSION = join(ROOT, 'dist', 'extension');
export const PATIENCE = { timeout: 30_000 };

/** A second browser with the built extension in it, driven from outside as a person would use it. */
export async function useExtension() {
  const { root, attach, close } = await launchBrowser(await browserPath(), ['--enable-unsafe-extension-debugging']);
  afterAll(close);
  const { id } = await root.send('Extensions.loadUnpacked', { path: EXTENSION });
  const targets = async (type) =>
    (await root.send('Target.getTargets', { filter: [{ type }] })).targetInfos.filter((each) => each.type === type);
  const panels = async () => (await targets('page')).filter(({ url }) => url.includes(`${id}/panel.html`));

  async function drive(targetId) {
    const { send } = await attach((target) => target.targetId === targetId);
    async function run(code, ...args) {
      const expression = `(${code})(...${JSON.stringify(args)})`;
      const reply = await send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true });
      if (reply.exceptionDetails) throw new Error(reply.exceptionDetails.exception.description);
      return reply.result.value;
    }
    // biome-ignore lint/performance/useDomNodeTextContent: the tests read lines as they are drawn
    const text = (selector) => run((css) => document.querySelector(css)?.innerText ?? '', selector);
    return { send, run, text, close: () => root.send('Target.closeTarget', { targetId }).catch(() => {}) };
  }

  /** Opens `url` in a tab, and presses the extension's button there. */
  async function openPanel(url) {
    const page = await drive((await root.send('Target.createTarget', { url, newWindow: true })).targetId);
    await expect.poll(() => page.run(() => [location.href, document.readyState]), PATIENCE).toEqual([url, 'complete']);
    const tab = (await targets('tab')).find((each) => each.url === url);
    const pressButton = () => root.send('Extensions.triggerAction', { id, targetId: tab.targetId });
    await pressButton();
    await expect.poll(panels, PATIENCE).toHaveLength(1);
    const panel = await drive((await panels())[0].targetId);
    onTestFinished(async () => {
      await panel.run(() => chrome.storage.local.clear());
      await Promise.all([panel.close(), page.close()]);
      await expect.poll(panels, PATIENCE).toHaveLength(0);
    });
    const shows = (selector, wanted) => expect.poll(() => panel.text(selector), PATIENCE).toMatch(wanted);
    await shows('body', /\[obs#|no_tab/);

    const press = (label) =>
      panel.run((start) => {
        const buttons = [...document.querySelectorAll('button, a')];
        buttons.find(({ textContent }) => textContent.startsWith(start)).click();
      }, label);
    const fill = (selector, value) =>
      panel.run(
        (css, text) => {
          const field = Object.assign(document.querySelector(css), { value: text });
          field.dispatchEvent(new Event('change', { bubbles: true }));
        },
        selector,
        value,
      );
    async function importFiles(...files) {
      const { result } = await panel.send('Runtime.evaluate', { expression: 'document.getElementById("import")' });
      await panel.send('DOM.setFileInputFiles', { objectId: result.objectId, files });
    }
    return { ...panel, page, shows, press, fill, importFiles, pressButton };
  }

  return { root, panels, openPanel };
}
