// Makes a page look the same from one moment to the next. Nothing here touches the DOM, and all of it is undone.
import type { Hold, PictureApi } from '../../picture-protocol.js';
import type { Lent } from '../lent.js';

/** How long fonts, images and short animations get to finish. */
const ARRIVAL_MS = 1_000;
/** The page goes on by itself if the server never lets go. */
const LONGEST_HOLD_MS = 30_000;

let undoing: (() => void)[] = [];

export function letGo(): void {
  for (const undo of undoing.reverse()) undo();
  undoing = [];
}

let scrollbarHiding: Animation | undefined;

export function hideScrollbar(isHidden: boolean): void {
  const root = document.documentElement;
  scrollbarHiding?.cancel();
  const width = innerWidth - (document.scrollingElement ?? root).clientWidth;
  const style = { scrollbarWidth: 'none', marginRight: `calc(${getComputedStyle(root).marginRight} + ${width}px)` };
  scrollbarHiding = isHidden && width > 0 ? root.animate([style, style], LONGEST_HOLD_MS) : undefined;
  // Reading a size has the browser lay the page out at once.
  root.getBoundingClientRect();
}

function hideCaret(lent: Lent): void {
  const hiding = lent.focusedElement()?.animate({ caretColor: ['transparent', 'transparent'] }, LONGEST_HOLD_MS);
  undoing.push(() => hiding?.cancel());
}

function endOf(animation: Animation): number {
  return Number(animation.effect?.getComputedTiming().endTime ?? 0);
}

/** An animation that follows scrolling stands still by itself. */
function runningIn(roots: readonly (Document | ShadowRoot)[]): Animation[] {
  return roots
    .flatMap((root) => root.getAnimations())
    .filter(
      ({ playState, playbackRate, timeline }) =>
        playState === 'running' && playbackRate !== 0 && timeline instanceof DocumentTimeline,
    );
}

/**
 * Stops an endless animation at its start, and any other just short of its end, where it fires no event. `pause` is not
 * used, since a CSS animation would then never heed its `animation-play-state` again.
 */
function hold(animation: Animation): void {
  const { currentTime, playbackRate } = animation;
  const end = endOf(animation);
  animation.playbackRate = 0;
  animation.currentTime = Number.isFinite(end) && playbackRate > 0 ? end - 0.01 : 0.01;
  undoing.push(() => {
    if (animation.playState === 'idle') return;
    animation.currentTime = currentTime;
    animation.playbackRate = playbackRate;
  });
}

function holdDrawing(svg: SVGSVGElement): void {
  const time = svg.getCurrentTime();
  svg.pauseAnimations();
  svg.setCurrentTime(0);
  undoing.push(() => {
    svg.setCurrentTime(time);
    svg.unpauseAnimations();
  });
}

async function letArrive(roots: readonly (Document | ShadowRoot)[]): Promise<void> {
  const isComing = (image: HTMLImageElement): boolean =>
    !image.complete && (image.loading !== 'lazy' || image.getBoundingClientRect().top < innerHeight);
  const images = roots.flatMap((root) => [...root.querySelectorAll('img')].filter(isComing));
  const ending = runningIn(roots).filter((each) => endOf(each) - Number(each.currentTime) < ARRIVAL_MS);
  await Promise.race([
    Promise.allSettled([
      document.fonts.ready,
      ...images.map((image) => image.decode()),
      ...ending.map(({ finished }) => finished),
    ]),
    new Promise((resolve) => setTimeout(resolve, ARRIVAL_MS)),
  ]);
}

function keepScroll(roots: readonly (Document | ShadowRoot)[]): void {
  for (const element of roots.flatMap((root) => [...root.querySelectorAll('*')])) {
    if (element.scrollHeight <= element.clientHeight && element.scrollWidth <= element.clientWidth) continue;
    const { scrollLeft: left, scrollTop: top } = element;
    undoing.push(() => {
      if (element.scrollLeft !== left || element.scrollTop !== top)
        element.scrollTo({ left, top, behavior: 'instant' });
    });
  }
}

export async function holdStill(lent: Lent, held: Hold): ReturnType<PictureApi['holdStill']> {
  letGo();
  const frames = lent.scanPage().frames.flatMap((frame) => lent.describeFrame(frame) ?? []);
  const allRoots = [document, ...lent.watchedShadowRoots()];
  const roots = held.animations ? allRoots : [];
  if (held.animations) await letArrive(roots);
  if (held.scroll) keepScroll(allRoots);
  const animations = runningIn(roots);
  const drawings = roots
    .flatMap((root) => [...root.querySelectorAll<SVGSVGElement>('svg:has(animate, animateTransform, animateMotion)')])
    .filter((svg) => !svg.animationsPaused());
  animations.forEach(hold);
  drawings.forEach(holdDrawing);
  hideCaret(lent);
  const timer = setTimeout(letGo, LONGEST_HOLD_MS);
  undoing.push(() => clearTimeout(timer));
  // A frame in another process has to draw before the picture is taken.
  if (window !== top) await lent.nextFrame();
  return { animations: animations.length + drawings.length, frames };
}
