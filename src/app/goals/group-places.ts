// The tab and the cookies that each group of a call runs with.
import type { Context } from '../../browser/storage/context.js';
import type { Deadline } from '../../core/deadline.js';
import { Failure } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import type { Dispatcher } from '../../driver/dispatcher.js';
import { newContext, noteIfStillIsolated, opensPage, satisfies } from '../isolation.js';
import type { SessionCallOptions } from '../sessions.js';
import type { GoalRequest, Group } from './request.js';

export interface GroupPlace {
  group: Group;
  driver: Dispatcher;
  /** Missing for a group that has yet to open its tab. */
  tab?: string;
  /** The cookies that the group last ran with, if it now has new ones. */
  replaced?: Context;
}

/** For one session, where each group last ran. A later group with the same id goes on there. */
export class GroupPlaces {
  readonly #last = new Map<string, { tab: string; context: Context }>();

  constructor(
    private readonly own: Dispatcher,
    private readonly isPausedIn: (tab: string) => boolean,
  ) {}

  /** Every place is found before any group starts, so that a wrong id or file leaves nothing half done. */
  async find(request: GoalRequest, deadline: Deadline, call: SessionCallOptions): Promise<GroupPlace[]> {
    const places: GroupPlace[] = [];
    for (const [index, group] of request.groups.entries()) {
      const wanted = await newContext(this.own, { ...group, allow_domains: request.allow_domains }, call);
      const isNamed = group.id !== String(index + 1);
      const place = await (wanted ? this.#isolated(group, wanted, deadline) : this.#usual(group, isNamed, deadline));
      places.push({ ...place, tab: place.driver.tabs().find(({ current }) => current)?.id });
    }
    for (const { replaced } of places) {
      const isInUse = [this.own, ...places.map(({ driver }) => driver)].some(
        ({ session }) => session.context === replaced,
      );
      if (replaced && !isInUse) await this.own.session.discard(replaced, deadline);
    }
    return places;
  }

  remember({ group, driver }: GroupPlace, tab: string | undefined): void {
    const { context } = driver.session;
    const isOwnTab = group.url !== undefined || context !== this.own.session.context;
    if (tab && isOwnTab && !group.targetId) this.#last.set(group.id, { tab, context });
  }

  #freeTabOf({ id }: Group): string | undefined {
    const tab = this.#last.get(id)?.tab;
    return tab && this.own.session.find(tab) && !this.isPausedIn(tab) ? tab : undefined;
  }

  /** A group that is only numbered is no particular user, so a new address does not get an earlier one's cookies. */
  async #usual(group: Group, isNamed: boolean, deadline: Deadline): Promise<GroupPlace> {
    const { own } = this;
    const last = group.targetId ? undefined : this.#last.get(group.id)?.context;
    if (last?.isIsolated && !last.isDisposed && last !== own.session.context) {
      if (group.url && !isNamed) return { group, driver: await this.#fork(group, undefined, deadline), replaced: last };
      const driver = await own.fork(this.#freeTabOf(group), deadline);
      driver.session.enter(last);
      if (group.url) noteIfStillIsolated(driver);
      return { group, driver };
    }
    const current = group.url ? undefined : own.tabs().find(({ current }) => current)?.id;
    const free = last === own.session.context || !group.url ? this.#freeTabOf(group) : undefined;
    return { group, driver: await this.#fork(group, group.targetId ?? free ?? current, deadline) };
  }

  async #fork({ url }: Group, tab: string | undefined, deadline: Deadline): Promise<Dispatcher> {
    const driver = await this.own.fork(tab, deadline);
    if (url) noteIfStillIsolated(driver);
    return driver;
  }

  async #isolated(group: Group, wanted: Context, deadline: Deadline): Promise<GroupPlace> {
    const { own } = this;
    const id = group.targetId ?? (opensPage(group) ? undefined : this.#freeTabOf(group));
    const tab = id === undefined ? undefined : own.session.find(id);
    if (tab && satisfies(own.session.contexts.of(tab), wanted)) return { group, driver: await own.fork(id, deadline) };
    if (group.targetId) {
      const cause = `group ${quote(group.id)} names a tab, which cannot be given other cookies`;
      throw new Failure('invalid_request', cause, 'Give the group a url in place of target_id');
    }
    const driver = await own.fork(undefined, deadline);
    driver.session.enter(wanted);
    const last = this.#last.get(group.id);
    return { group, driver, replaced: last && !this.isPausedIn(last.tab) ? last.context : undefined };
  }
}
