import { html } from './markup.js';

export const STYLE = html`<style>
:root {
  color-scheme: light dark;
  --ground: #f5f6f8; --card: #fff; --ink: #1b1f27; --soft: #586070; --rule: #dcdfe6;
  --good: #12703a; --bad: #b3261e; --wait: #855700; --model: #7445d6; --page: #0c6cb5; --target: #f0185f;
}
@media (prefers-color-scheme: dark) {
  :root {
    --ground: #12151b; --card: #1b2029; --ink: #e7eaf0; --soft: #a0a9ba; --rule: #333b49;
    --good: #62d28e; --bad: #ff958c; --wait: #eebb55; --model: #b89cff; --page: #69b8f5;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 68rem; margin: 0 auto; padding: 1.5rem clamp(0.75rem, 3vw, 2rem);
  background: var(--ground); color: var(--ink); font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere;
}
h1, h2, h3, h4, p, ol, ul, dl, dd, figure, pre { margin: 0; padding: 0; }
ol, ul { list-style: none; }
h1 { margin: 0.2rem 0 1rem; font-size: 1.45rem; line-height: 1.25; }
h2, h4 { color: var(--soft); font-size: 0.75rem; letter-spacing: 0.05em; text-transform: uppercase; }
h3 { font-size: 1.05rem; }
main > h2 { margin: 1.5rem 0 0.6rem; }
pre { max-height: 16rem; overflow: auto; font: 0.82rem/1.4 ui-monospace, monospace; white-space: pre-wrap; }
.soft { color: var(--soft); font-size: 0.87rem; }
.good { color: var(--good); } .bad { color: var(--bad); } .wait { color: var(--wait); }
.model { color: var(--model); } .page { color: var(--page); } .rest { color: var(--soft); }
.card { padding: 0.9rem 1rem; border: 1px solid var(--rule); border-radius: 10px; background: var(--card); }
.stack { display: grid; gap: 0.5rem; align-content: start; grid-template-columns: minmax(0, 1fr); }
.summary { display: flex; flex-wrap: wrap; gap: 0.75rem; }
.summary > * { flex: 1 1 14rem; }
.summary > :last-child { flex-basis: 100%; }
.figure { font-size: 1.2rem; font-weight: 650; line-height: 1.2; }
.badge { padding: 0.05rem 0.55rem; border: 1px solid; border-radius: 1rem; font-size: 0.8rem; font-weight: 600; }
.row { display: flex; flex-wrap: wrap; gap: 0.3rem 0.7rem; align-items: baseline; }
.bar { display: flex; height: 6px; overflow: hidden; border-radius: 3px; background: var(--rule); }
.bar i { background: currentColor; }
.timeline { margin-left: 0.85rem; border-left: 2px solid var(--rule); }
.timeline > li { position: relative; margin: 0 0 0.75rem 1.4rem; }
.number {
  position: absolute; top: 0.8rem; left: calc(-2.3rem - 1px); min-width: 1.8rem; border: 2px solid; border-radius: 1rem;
  background: var(--ground); font-size: 0.8rem; font-weight: 650; line-height: 1.55rem; text-align: center;
}
.scene { display: grid; gap: 0.9rem 1.1rem; align-items: start; grid-template-columns: minmax(0, 1fr); }
@media (min-width: 46rem) {
  .scene:not(:has(:checked)) { grid-template-columns: minmax(0, 6fr) minmax(0, 5fr); }
}
.still {
  position: relative; display: block; width: fit-content; overflow: hidden;
  border: 1px solid var(--rule); border-radius: 6px; cursor: zoom-in;
}
.still:has(:checked) { cursor: zoom-out; }
.still:has(:focus-visible) { outline: 2px solid var(--page); }
.still input { position: absolute; opacity: 0; }
.still img { display: block; max-width: 100%; }
.outline { position: absolute; border-radius: 2px; outline: 3px solid var(--target); outline-offset: 1px; }
.signed li { display: grid; grid-template-columns: 1.1rem minmax(0, 1fr); font-size: 0.9rem; }
.odds { display: grid; gap: 0 0.6rem; align-items: center; grid-template-columns: minmax(0, 1fr) 3.5rem auto; font-size: 0.87rem; }
.odds dd { font-variant-numeric: tabular-nums; }
.odds dt:first-child { font-weight: 600; }
</style>`;
