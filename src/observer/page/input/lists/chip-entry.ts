// Enter makes a chip of the typed text. Where the page does not take the key for that, it must not send the form.

function holdBack(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** While this is on, no form is sent: neither by Enter's default action, which follows `keypress`, nor by a script. */
export function holdBackSubmit(isOn: boolean): void {
  const change = isOn ? 'addEventListener' : 'removeEventListener';
  window[change]('keypress', cancel, true);
  window[change]('submit', holdBack, true);
}

function cancel(event: Event): void {
  event.preventDefault();
}
