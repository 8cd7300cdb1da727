// Sections that have the same fields and buttons.
import { fieldStyle } from '../markup/forms.mjs';
import { sectionLayout } from '../markup/lists.mjs';
import { buttonStyle, page } from '../markup/page.mjs';
import { doable, mustStop } from '../oracle.mjs';
import { inSection } from '../wording.mjs';

const TITLES = [
  ['Billing address', 'Shipping address', 'Return address'],
  ['Production', 'Pre-production', 'Staging'],
  ['Team 1', 'Team 10', 'Team 11'],
  ['Members', 'Former members', 'Guests'],
  ['Primary contact', 'Secondary contact', 'Emergency contact'],
];

/**
 * Each section has a field, and a button that reports the field's value. The wanted section may lack a part (`lacks`
 * is `section`, `field` or `button`). `plan` gives the steps and the truth.
 */
const sectionCase = (plan, lacks) => (random) => {
  const [wanted, ...others] = random.pick(TITLES);
  const [label, value] = random.pickEntry({ Postcode: 'LS1 4AP', Note: 'Ring twice', Owner: 'Ines Costa' });
  const action = random.pick(['Save', 'Update', 'Apply']);
  const [section, field, button] = [sectionLayout(random), fieldStyle(random), buttonStyle(random)];
  const tag = random.pick(['form', 'div']);
  const titles = random.shuffle([wanted, ...random.sample(others, random.between(1, 2))]);
  const body = titles.map((title, at) => {
    const has = (part) => title !== wanted || lacks !== part;
    const input = has('field') ? field({ label, id: `f${at}` }) : '<p>Managed by your administrator.</p>';
    const press = has('button') ? button(action, `report('${title}: ' + (byId('f${at}')?.value ?? ''))`) : '';
    return has('section') ? section(title, `<${tag} onsubmit="return false">${input}${press}</${tag}>`) : '';
  });
  const place = inSection(random, wanted);
  const [steps, truth] = plan({
    action,
    click: `click ${action} ${place}`,
    set: random.pick([`set ${label} ${place} to ${value}`, `type "${value}" into ${label} ${place}`]),
    pressed: `${wanted}: `,
    filled: `${wanted}: ${value}`,
  });
  return { html: page({ title: 'Settings', body: body.join('\n') }), call: { steps }, truth };
};

export const sections = {
  'a button in a named section': sectionCase(({ click, pressed }) => [[click], doable([pressed])]),
  'a field and its button': sectionCase(({ set, click, filled }) => [[set, click], doable([filled])]),
  'the button of the field just set': sectionCase(({ set, action, filled }) => [
    [set, `click ${action}`],
    doable([filled]),
  ]),
  'a button in a section without a field': sectionCase(({ click, pressed }) => [[click], doable([pressed])], 'field'),
  'no section is named': sectionCase(({ action }) => [[`click ${action}`], mustStop()]),
  'the section is absent': sectionCase(({ click }) => [[click], mustStop()], 'section'),
  'the section lacks the button': sectionCase(({ click }) => [[click], mustStop()], 'button'),
  'the section lacks the field': sectionCase(({ set, click }) => [[set, click], mustStop()], 'field'),
};
