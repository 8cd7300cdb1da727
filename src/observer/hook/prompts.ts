// Requests that the browser answers with a prompt of its own, which no page shows.
import { HookEvent, type Prompt } from './events.js';
import { apply, emit, NativeCustomEvent, wrap } from './natives.js';

const [NativeController, NativeException] = [AbortController, DOMException];

let passkeyRequests = new NativeController();

function announce(prompt: Prompt): void {
  emit(window, new NativeCustomEvent(HookEvent.prompts, { detail: prompt }));
}

/** `owner` is absent on a page that is not served securely. */
function watch(owner: object | undefined, names: string[], promptOf: (args: unknown[]) => Prompt): void {
  for (const name of owner ? names : []) {
    wrap(owner as object, name, (native, self, args) => {
      announce(promptOf(args));
      return apply(native, self, args);
    });
  }
}

export function watchPrompts(): void {
  watch(window.Clipboard?.prototype, ['read', 'readText'], () => 'clipboard-read');
  watch(window.Geolocation?.prototype, ['getCurrentPosition', 'watchPosition'], () => 'geolocation');
  watch(window.Notification, ['requestPermission'], () => 'notifications');
  watch(window.MediaDevices?.prototype, ['getUserMedia'], ([wanted]) =>
    (wanted as MediaStreamConstraints | undefined)?.video ? 'camera' : 'microphone',
  );
  for (const name of window.CredentialsContainer ? ['get', 'create'] : []) {
    wrap(CredentialsContainer.prototype, name, (native, self, args) => {
      const options = args[0] as CredentialRequestOptions | undefined;
      // A conditional request only offers passkeys among a field's suggestions.
      if (!options?.publicKey || options.mediation === 'conditional') return apply(native, self, args);
      announce('passkey');
      const signal = AbortSignal.any([passkeyRequests.signal, ...(options.signal ? [options.signal] : [])]);
      return apply(native, self, [{ ...options, signal }]);
    });
  }
}

/** Closes the passkey prompt. The page gets the error that a person's Cancel gives. */
export function cancelPasskey(): void {
  passkeyRequests.abort(new NativeException('The request was cancelled.', 'NotAllowedError'));
  passkeyRequests = new NativeController();
}
