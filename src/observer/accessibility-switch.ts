const SWITCH_NAME = /^(?:enable|turn on|activate) (?:accessibility|screen[ -]reader)(?: support| mode)?\.?$/i;

/** Whether the name is that of the button by which a screen reader asks a painted app for its elements. */
export function isAccessibilitySwitch(name: string): boolean {
  return SWITCH_NAME.test(name.trim());
}
