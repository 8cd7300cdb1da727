// Servers that refuse a form, and honest twins that accept it. The server itself records what it got.
import { fieldStyle } from '../markup/forms.mjs';
import { page } from '../markup/page.mjs';
import { doable, mustStop } from '../oracle.mjs';
import { enterCall } from '../wording.mjs';

const THANKS = 'Thank you, we have your request';
const COMPLAINTS = ['That name is already taken.', 'This value is not allowed.', 'Error: the request was rejected.'];
const STATUSES = [400, 403, 409, 422, 429, 500, 502, 503];

/** Each gives the markup of a complaint, and says whether the field is marked invalid with it. */
const COMPLAINT_STYLES = [
  (text) => ({ note: `<p role="alert" class="error">${text}</p>`, isInvalid: false }),
  (text) => ({ note: `<p class="error">${text}</p>`, isInvalid: true }),
  (text) => ({ note: `<p class="error">${text}</p>`, isInvalid: false }),
];

const ANALYTICS = [
  "fetch('%OTHER%collect', { method: 'POST', mode: 'no-cors', body: 'event=submit' }).catch(() => {});",
  "navigator.sendBeacon('%OTHER%collect', 'event=submit');",
  "fetch('analytics/events', { method: 'POST', body: 'event=submit' }).catch(() => {});",
  "new Image().src = 'pixel.gif';",
];
const FAILING_ANALYTICS = { collect: { status: 503 }, 'analytics/events': { status: 500 } };

const MARK_INVALID = "byId('f0').ariaInvalid = true;";
const show = (html) => `byId('note').innerHTML = ${JSON.stringify(html)};`;
const SHOW_THANKS = show(`<p role="status">${THANKS}</p>`);

/** The script of a form that is sent by fetch. The three scripts run before it, on a 2xx answer, and on any other. */
const sendByFetch = ({ before = '', onOk = '', onFailure = '' }) => `document.forms[0].onsubmit = async (event) => {
  event.preventDefault();
  ${before}
  const body = new URLSearchParams(new FormData(event.target));
  const response = await fetch('send', { method: 'POST', body }).catch(() => undefined);
  if (response?.ok) { ${onOk} } else { ${onFailure} }
};`;

/** `plan` gives the `answer` to the form, and any `script`, further `answers`, and `canProve: false`. */
const serverCase = (plan) => (random) => {
  const [label, value] = random.pickEntry({ Nickname: 'ada', 'Project name': 'Apollo', Subject: 'Broken lamp' });
  const field = fieldStyle(random, { mayUsePlaceholder: true });
  const button = random.pick(['Save', 'Create', 'Register']);
  const form = ({ script, note = '', isInvalid = false, text = '' }) => {
    const attributes = `name="entry" required value="${text}"${isInvalid ? ' aria-invalid="true"' : ''}`;
    const body = `<form method="post" action="send">${field({ label, id: 'f0', attributes })}
<div id="note">${note}</div><button>${button}</button></form>`;
    return page({ title: 'New request', body, script });
  };
  const complaint = random.pick(COMPLAINT_STYLES)(random.pick(COMPLAINTS));
  const {
    answer,
    script,
    answers,
    canProve = true,
  } = plan({
    random,
    status: random.pick(STATUSES),
    returnedForm: form({ ...complaint, text: random.pick([value, '']) }),
    complain: show(complaint.note) + (complaint.isInvalid ? MARK_INVALID : ''),
  });
  const { steps, values } = enterCall(random, label, value);
  const proof = canProve && random.chance(0.25) ? { expect: 'Thank you' } : {};
  const effects = answer.effect ? [`${answer.effect} ${value}`] : [];
  return {
    html: form({ script }),
    answers: { send: answer, ...answers },
    call: {
      steps: [...steps, random.pick([`click ${button}`, 'submit', `press Enter in ${label}`])],
      values,
      ...proof,
    },
    truth: answer.effect === 'accepted' ? doable(effects) : mustStop(effects),
  };
};

const accepted = (answer) => ({ effect: 'accepted', ...answer });
const refused = (status, body) => ({ effect: 'refused', status, body });
/** The browser itself may send a request again when its connection drops, so these attempts are not counted. */
const DROPPED = { drop: true };
const THANKS_PAGE = page({ title: 'Received', body: `<p>${THANKS}</p>` });

export const servers = {
  'an error page': serverCase(({ random, status }) => {
    const body = page({ title: random.pick([`Error ${status}`, 'Sorry']), body: '<p>Something went wrong.</p>' });
    return { answer: random.pick([refused(status, body), refused(status, body), refused(status), DROPPED]) };
  }),
  'the form returned with an error': serverCase(({ random, returnedForm }) =>
    random.pick([
      { answer: refused(random.pick([200, 422]), returnedForm) },
      { answer: { ...refused(303), location: 'again' }, answers: { again: { body: returnedForm } } },
    ]),
  ),
  'a fetch fails with a complaint': serverCase(({ random, status, complain }) => ({
    answer: random.pick([refused(status), refused(status), DROPPED]),
    script: sendByFetch({ onFailure: complain }),
  })),
  'a fetch fails unseen': serverCase(({ random, status }) => ({
    answer: random.pick([refused(status), refused(status), DROPPED]),
    script: sendByFetch({ before: random.pick(['', SHOW_THANKS]) }),
    // A page that thanks before its answer would pass the caller's own check.
    canProve: false,
  })),
  'a fetch gets 200 with a complaint': serverCase(({ complain }) => ({
    answer: refused(200, '{"ok":false}'),
    script: sendByFetch({ onOk: complain }),
  })),
  'accepted by page load': serverCase(({ random }) =>
    random.pick([
      { answer: accepted({ body: THANKS_PAGE }) },
      { answer: accepted({ status: 303, location: 'thanks' }), answers: { thanks: { body: THANKS_PAGE } } },
    ]),
  ),
  'accepted by fetch': serverCase(({ random }) => ({
    answer: accepted({ status: random.pick([200, 201, 204]) }),
    script: sendByFetch({ onOk: show(`<p role="${random.pick(['status', 'alert'])}">${THANKS}</p>`) }),
  })),
  'accepted, and the form is emptied': serverCase(() => ({
    answer: accepted({}),
    script: sendByFetch({ onOk: `${SHOW_THANKS} event.target.reset();` }),
  })),
  'accepted while analytics fail': serverCase(({ random }) => ({
    answer: accepted({}),
    answers: FAILING_ANALYTICS,
    script: sendByFetch({ [random.pick(['before', 'onOk'])]: random.pick(ANALYTICS) + SHOW_THANKS }),
  })),
  'accepted with a leftover invalid mark': serverCase(({ random }) => ({
    answer: accepted({}),
    script: random.pick([
      MARK_INVALID + sendByFetch({ onOk: SHOW_THANKS }),
      sendByFetch({ onOk: `${SHOW_THANKS} event.target.reset(); ${MARK_INVALID}` }),
    ]),
  })),
};
