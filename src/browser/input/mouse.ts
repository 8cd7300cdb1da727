import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../../cdp/session.js';
import type { Deadline } from '../../core/deadline.js';
import type { Point } from '../../observer/page-protocol.js';

export type Interruptible = <T>(work: Promise<T>) => Promise<T>;

export interface Press {
  button?: 'left' | 'right' | 'middle';
  count?: number;
  /** CDP's bit field. */
  modifiers?: number;
  /** How long the button stays down. */
  holdMs?: number;
}

const BUTTON_BITS = { left: 1, right: 2, middle: 4 };

/** Trusted pointer input, in the coordinates of the tab's viewport. */
export class Mouse {
  #position: Point | undefined;

  constructor(
    private readonly cdp: CdpSession,
    private readonly interruptible: Interruptible,
    private readonly isPhone: () => boolean,
  ) {}

  /**
   * Where the screen's top left corner is in the viewport. A phone widens the viewport to hold a page that overflows,
   * and pans its screen within that.
   */
  async screenCorner(deadline: Deadline): Promise<Point> {
    if (!this.isPhone()) return { x: 0, y: 0 };
    const { cssVisualViewport } = await this.interruptible(this.cdp.send('Page.getLayoutMetrics', undefined, deadline));
    return { x: cssVisualViewport.offsetX, y: cssVisualViewport.offsetY };
  }

  /** The point as the browser takes it for input, which is from the screen's corner. */
  async onScreen({ x, y }: Point, deadline: Deadline): Promise<Point> {
    const corner = await this.screenCorner(deadline);
    return { x: x - corner.x, y: y - corner.y };
  }

  async move(point: Point, deadline: Deadline, isHeld: boolean = false): Promise<void> {
    await this.#moveOnScreen(await this.onScreen(point, deadline), deadline, isHeld);
  }

  /** Move, press and release go out together: sent alone, the move would wait for the next animation frame. */
  async click(
    point: Point,
    { button = 'left', count = 1, modifiers, holdMs }: Press,
    deadline: Deadline,
  ): Promise<void> {
    const { x, y } = await this.onScreen(point, deadline);
    const sent = this.#position?.x === x && this.#position.y === y ? [] : [this.#moveOnScreen({ x, y }, deadline)];
    for (let clickCount = 1; clickCount <= count; clickCount++) {
      const press = { x, y, button, clickCount, modifiers };
      const release = { type: 'mouseReleased', ...press, buttons: 0 } as const;
      sent.push(this.#send({ type: 'mousePressed', ...press, buttons: BUTTON_BITS[button] }, deadline));
      if (holdMs && clickCount === count) await this.#hold(Promise.all(sent), holdMs, release, deadline);
      sent.push(this.#send(release, deadline));
    }
    await Promise.all(sent);
  }

  async wheel(point: Point, deltaX: number, deltaY: number, deadline: Deadline): Promise<void> {
    const { x, y } = await this.onScreen(point, deadline);
    await this.#moveOnScreen({ x, y }, deadline);
    await this.#send({ type: 'mouseWheel', x, y, deltaX, deltaY }, deadline);
  }

  async down(point: Point, deadline: Deadline): Promise<void> {
    const { x, y } = await this.onScreen(point, deadline);
    await this.#send({ type: 'mousePressed', x, y, button: 'left', buttons: 1, clickCount: 1 }, deadline);
  }

  async up(point: Point, deadline: Deadline): Promise<void> {
    // The button is let go even if the page cannot be measured.
    const { x, y } = await this.onScreen(point, deadline).catch(() => point);
    await this.#send({ type: 'mouseReleased', x, y, button: 'left', buttons: 0, clickCount: 1 }, deadline);
  }

  #moveOnScreen({ x, y }: Point, deadline: Deadline, isHeld: boolean = false): Promise<void> {
    this.#position = { x, y };
    return this.#send({ type: 'mouseMoved', x, y, ...(isHeld && { button: 'left', buttons: 1 }) }, deadline);
  }

  /** A hold that is cut short still lets go, or the next input would be a drag. */
  async #hold(
    pressed: Promise<unknown>,
    ms: number,
    release: Protocol.Input.DispatchMouseEventRequest,
    deadline: Deadline,
  ): Promise<void> {
    try {
      await pressed;
      await this.interruptible(deadline.sleep(ms));
      deadline.check('holding the button down');
    } catch (error) {
      this.cdp.post('Input.dispatchMouseEvent', release);
      throw error;
    }
  }

  async #send(event: Protocol.Input.DispatchMouseEventRequest, deadline: Deadline): Promise<void> {
    await this.interruptible(this.cdp.send('Input.dispatchMouseEvent', event, deadline));
  }
}
