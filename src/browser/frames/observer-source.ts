/** The build pastes the script wherever its constant is named, so only this line names it. */
export const OBSERVER_SOURCE = OBSERVER_SCRIPT;
